"""A command's help: with -h its everyday options on one screen, and with --help all of them."""

import ast
import re
from collections import defaultdict
from collections.abc import Container
from importlib.resources import files
from typing import Any, ClassVar

from typer.core import TyperCommand, TyperGroup

_FLAG_COLUMNS, _LONGEST_EXAMPLE = 24, 78


class Helping(TyperCommand):
    everyday: ClassVar[Container[str] | None] = None
    """The names of the options that -h shows, if that is not all."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta["is_brief"] = "--help" not in args
        return super().parse_args(ctx, args)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        everyday = self.everyday if ctx.meta.get("is_brief") else None
        formatter.write_text(f"Usage: {usage(self)} [OPTIONS]")
        formatter.write_text(self.help or "")
        panels, hidden = defaultdict(list), 0
        parameter: Any
        for parameter in self.params:
            if parameter.param_type_name == "argument":
                panels["Arguments"].append((parameter.name.upper(), parameter.help))
            elif everyday is None:
                panels[parameter.rich_help_panel or "Options"].append(_row(parameter))
            elif parameter.name in everyday:
                panels["Options"].append(_row(parameter, is_brief=True))
            else:
                hidden += 1
        for title, rows in panels.items():
            if everyday is None or title == "Options":
                formatter.write("\n" + f"{title}:\n" * (everyday is None))
            with formatter.indentation():
                formatter.write_dl(rows, col_max=_FLAG_COLUMNS)
        # Not wrapped, so that each can be pasted.
        examples = (self.epilog or "").splitlines()
        if hidden:
            examples = [line for line in examples if len(line) <= _LONGEST_EXAMPLE][:3]
        formatter.write("\nExamples:\n")
        formatter.write("".join(f"  {line}\n" for line in examples))
        if hidden:
            formatter.write(f"\n{hidden} more options: {ctx.command_path} --help\n")


class Listing(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write_text("Usage: keyness COMMAND [ARGUMENTS] [OPTIONS]")
        formatter.write_text(self.help or "")
        formatter.write("\n")
        formatter.write_dl([(name, it.help or "") for name, it in self.commands.items()])
        formatter.write("\nA command's options: keyness COMMAND -h. The version: keyness --version")


def usage(command: Any) -> str:
    arguments = (
        (it.name.upper() if it.required else f"[{it.name.upper()}]") + "..." * (it.nargs != 1)
        for it in command.params
        if it.param_type_name == "argument"
    )
    return " ".join(["keyness", command.name, *arguments])


def flags(option: Any) -> str:
    value = "" if option.is_flag or not option.metavar else f" {option.metavar}"
    return ", ".join([*option.opts, *option.secondary_opts]) + value


def _row(option: Any, *, is_brief: bool = False) -> tuple[str, str]:
    text = re.split(r"(?<=\.) (?=[A-Z])", option.help)[0] if is_brief else option.help
    has_default = not option.is_flag and option.default is not None
    return flags(option), text + f" Default: {option.default}." * has_default


def docstring_of(name: str, *modules: str) -> str:
    """That of a class or function in one of our modules, which would take long to import."""
    for module in modules:
        source = files("spacy_keyness") / f"{module.strip('.').replace('.', '/')}.py"
        for node in ast.parse(source.read_bytes()).body:
            if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name == name:
                return ast.get_docstring(node) or ""
    raise LookupError(name)
