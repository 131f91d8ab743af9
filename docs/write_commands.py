"""Writes commands.md from the options' declarations. A test checks that it is current."""

import json
from collections import defaultdict
from pathlib import Path

from typer.main import get_command

from spacy_keyness.cli.app import build_app, command_names
from spacy_keyness.cli.helping import flags, usage
from spacy_keyness.options import READING, RUNNING, TAGGING
from spacy_keyness.pipe.options import ComponentOptions

PAGE = Path(__file__).with_name("commands.md")
SHARED = (READING, TAGGING, RUNNING)


def option_row(option):
    default = "" if option.is_flag or option.default is None else f"`{option.default}`"
    return f"| `{flags(option)}` | {default} | {option.help} |"


def table(rows):
    return ["| Option | Default | Does |", "|---|---|---|", *rows, ""] if rows else []


def page():
    lines = ["# Commands", "", "<!-- Written by docs/write_commands.py. -->", ""]
    lines += ["`-h` shows a command's everyday options, and `--help` all of them.", ""]
    shared = defaultdict(dict)
    for name in command_names():
        command = get_command(build_app(name)).commands[name]
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        options = [p for p in command.params if p not in arguments]
        reads = any(option.rich_help_panel == READING for option in options)
        own = []
        for option in options:
            if reads and option.rich_help_panel in SHARED:
                shared[option.rich_help_panel][option_row(option)] = None
            else:
                own.append(option_row(option))
        lines += [f"## {name}", "", f"`{usage(command)}`", "", command.help, ""]
        lines += [f"- `{p.name.upper()}`: {p.help}" for p in arguments] + [""] * bool(arguments)
        lines += ["```text", *command.epilog.splitlines(), "```", "", *table(own)]
    lines += ["## Options of every command that reads a corpus", ""]
    for panel, rows in shared.items():
        lines += [f"### {panel}", "", *table(list(rows))]
    lines += ["## Settings of the component", "", "| Setting | Default | Does |", "|---|---|---|"]
    for name, known in ComponentOptions.declared.items():
        lines.append(f"| `{name}` | `{json.dumps(known.default)}` | {known.described} |")
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
