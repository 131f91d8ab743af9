"""The commands."""

from typing import Annotated

import typer

import spacy_keyness as sk
from spacy_keyness.cli.command import Command, OncePerOption
from spacy_keyness.cli.console import say
from spacy_keyness.cli.demo import demo
from spacy_keyness.cli.opening import OpenCommand


def commands() -> list[str]:
    """The public functions that are analyses."""
    return [name for name, module in sk.modules().items() if module.endswith(".analysis")]  # type: ignore[attr-defined]


def build_app(only: str | None = None) -> typer.Typer:
    """All commands or, which is quicker, just the one that is about to run."""
    shared = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, context_settings=shared)
    names = ["open", *commands()]
    app.callback(add_help_option=only not in names)(_main)
    for name in [only] if only in names else names:
        command = OpenCommand() if name == "open" else Command(name)
        if only in shared["help_option_names"]:
            command.options = []  # the list of commands shows none, and Typer is slow to make them
        command.add_to(app)
    app.command("install-model", epilog="keyness install-model de_core_news_sm")(_install_model)
    app.command(cls=OncePerOption, epilog="keyness demo --report demo.html")(demo)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"spacy-keyness {sk.__version__}")
        raise typer.Exit


def _main(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """What is distinctive about these texts? Start with: keyness keywords TARGET REFERENCE"""


def _install_model(
    name: Annotated[str, typer.Argument(help="One of spaCy's own pipelines.")] = "en_core_web_sm",
) -> None:
    """Install a spaCy pipeline into the active environment."""
    from spacy_keyness.cli.install import install_model

    install_model(name, say)
