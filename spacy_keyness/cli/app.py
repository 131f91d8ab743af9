"""The commands."""

from typing import Annotated

import typer

import spacy_keyness as sk
from spacy_keyness.cli.helping import Helping, Listing, docstring_of


def commands() -> list[str]:
    """The public functions that are analyses."""
    return [name for name, module in sk.modules().items() if module.endswith(".analysis")]  # type: ignore[attr-defined]


def command_names() -> list[str]:
    return ["open", *commands(), "install-model", "demo"]


def build_app(asked: str) -> typer.Typer:
    """Just the command that is about to run. If that is none, all are listed and none loaded."""
    shared = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, context_settings=shared)
    app.callback(cls=Listing)(_main)
    if asked in command_names():
        _add(asked, app)
    else:
        for name in command_names():
            app.command(name, help=summary(name) if asked != "--version" else "")(lambda: None)
    return app


def _add(name: str, app: typer.Typer) -> None:
    from spacy_keyness.cli.command import Command, OncePerOption

    if name == "open":
        from spacy_keyness.cli.opening import OpenCommand

        OpenCommand().add_to(app)
    elif name == "demo":
        from spacy_keyness.cli.demo import demo

        app.command(cls=OncePerOption, epilog="keyness demo --report demo.html")(demo)
    elif name == "install-model":
        example = "keyness install-model de_core_news_sm"
        app.command(name, cls=Helping, epilog=example)(_install_model)
    else:
        Command(name).add_to(app)


def summary(name: str) -> str:
    if name == "install-model":
        return str(_install_model.__doc__)
    if name == "demo":
        return docstring_of(name, "cli.demo")
    module = sk.modules().get(name, "cli.opening")  # type: ignore[attr-defined]
    return docstring_of(f"{name.title()}Options", module, f"{module.rpartition('.')[0]}.options")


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
    from spacy_keyness.cli.console import say
    from spacy_keyness.cli.install import install_model

    install_model(name, say)
