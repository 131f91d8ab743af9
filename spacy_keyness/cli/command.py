"""Makes a command of a library function: its parameters become the arguments and options."""

import inspect
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

import spacy_keyness
from spacy_keyness.annotate.pipelines import config_options
from spacy_keyness.cli.console import ProgressBar, say
from spacy_keyness.cli.options import ARGUMENTS, OPTIONS, Option
from spacy_keyness.cli.showing import ResultOutput
from spacy_keyness.corpus.storage.saved import is_saved_corpus
from spacy_keyness.errors import OptionError
from spacy_keyness.paths import mark_as_own_output, own_outputs
from spacy_keyness.terms.options import CountingOptions

Parameter = inspect.Parameter

_INPUTS = (
    "target",
    "reference",
    "corpus",
    "background",
    "metadata",
    "conflate",
    "stopwords",
    "tagset",
    "config",
)


@dataclass(frozen=True)
class Command:
    name: str
    """Of the command, and of the library function that it calls."""
    help: str
    examples: tuple[str, ...]
    output: Any = ResultOutput
    """Made before the work, from the options that its constructor names. It shows the outcome."""
    options: Mapping[str, Option] = field(default_factory=dict)
    """What this command has in place of the shared options of the same names."""
    saved_defaults: Mapping[str, Any] = field(default_factory=dict)
    """Defaults that differ when the result goes to a file."""

    def add_to(self, app: typer.Typer) -> None:
        def callback(context: typer.Context, **values: Any) -> None:
            source: Any = context.get_parameter_source
            self._run(
                {name: value for name, value in values.items() if source(name).name != "DEFAULT"}
            )

        context = Parameter("context", Parameter.KEYWORD_ONLY, annotation=typer.Context)
        parameters = [context, *(self._parameter(*pair) for pair in self._defaults().items())]
        callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        callback.__annotations__ = {
            parameter.name: parameter.annotation for parameter in parameters
        }
        epilog = "\n\n".join(f"keyness {example}" for example in self.examples)
        app.command(self.name, help=self.help, epilog=epilog)(callback)

    @property
    def function(self) -> Callable[..., Any]:
        return getattr(spacy_keyness, self.name)

    @property
    def _signature(self) -> Mapping[str, Parameter]:
        return inspect.signature(self.function).parameters

    def _defaults(self) -> dict[str, Any]:
        defaults: dict[str, Any] = {}
        for name, parameter in self._signature.items():
            if parameter.kind is Parameter.VAR_KEYWORD:
                (group,) = get_args(parameter.annotation)
                defaults |= {
                    key: OPTIONS[key].default for key in group.__annotations__ if key in OPTIONS
                }
            else:
                defaults[name] = (
                    () if parameter.kind is Parameter.VAR_POSITIONAL else parameter.default
                )
        shown = inspect.signature(self.output).parameters
        for name, parameter in shown.items():
            defaults.setdefault(name, parameter.default)
        return defaults | {"quiet": False}

    def _parameter(self, name: str, default: Any) -> Parameter:
        if name in ARGUMENTS:
            kind: Any = list[str] if default == () else str
            info = typer.Argument(help=ARGUMENTS[name], show_default=False)
            default = None if default == () else default
        else:
            option = self.options.get(name) or OPTIONS[name]
            flags = option.flags or (f"--{name.replace('_', '-')}",)
            kind = option.type
            default = bool(default) if kind is bool else default
            info = typer.Option(
                *flags,
                help=option.help,
                metavar=option.metavar,
                rich_help_panel=option.panel,
                show_default=kind is not bool and default is not None,
            )
        return Parameter(
            name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info]
        )

    def _run(self, given: dict[str, Any]) -> None:
        quiet = given.pop("quiet", False)
        _check_order(given)
        among_inputs = _outputs_among_inputs(given)
        own = inspect.signature(self.output).parameters
        output = self.output(**{name: given[name] for name in own if name in given})
        defaults = self._config_defaults(given) | dict(
            self.saved_defaults if "output" in given else {}
        )
        values = defaults | {
            name: value
            for name, value in given.items()
            if name not in own or name in self._signature
        }
        sources = [values.get(name) for name in ("target", "reference", "corpus", "background")]
        with ProgressBar(sources, quiet=quiet) as bar:
            if "install" in self._defaults():
                values |= {
                    "progress": bar.advance,
                    "install": installer(values.get("install", True)),
                }
            positional = []
            for name, parameter in self._signature.items():
                if parameter.kind is Parameter.VAR_POSITIONAL:
                    positional += values.pop(name, [])
                elif parameter.kind is Parameter.POSITIONAL_OR_KEYWORD:
                    positional.append(values.pop(name, parameter.default))
            outcome = self.function(*positional, **values)
        notes = output.show(outcome)
        for path in filter(Path.is_file, among_inputs):
            mark_as_own_output(path)
        for note in notes:
            if not quiet:
                say(f"Note: {note}")

    def _config_defaults(self, given: Mapping[str, Any]) -> dict[str, Any]:
        if "config" not in given:
            return {}
        compares = "reference" in self._signature
        usable = {
            name: value
            for name, value in config_options(given["config"]).items()
            if name in self._defaults() and (compares or name in CountingOptions.__annotations__)
        }
        if given.keys() & {"where", "against", "by"}:
            usable.pop("reference", None)
        if given.get("terms") in ("words", "ngrams"):
            usable.pop("pattern", None)
        return usable


def installer(allowed: bool) -> Callable[[str], None] | None:
    if not allowed or os.environ.get("KEYNESS_NO_INSTALL", "") not in ("", "0"):
        return None

    def install(name: str) -> None:
        from spacy_keyness.cli.install import install_model

        install_model(name, say)

    return install


def _outputs_among_inputs(given: Mapping[str, Any]) -> list[Path]:
    """The outputs that go into a folder of texts. None may take the place of an input."""
    inputs = [Path(given[name]).resolve() for name in _INPUTS if given.get(name)]
    among = []
    for written in (Path(given[name]).resolve() for name in ("output", "plot") if name in given):
        is_inside = any(path in written.parents for path in inputs)
        is_ours = written.name in own_outputs(written.parent) or is_saved_corpus(written)
        if written.is_file() and (written in inputs or (is_inside and not is_ours)):
            raise OptionError(
                f"{written} is an input of this run, and would be lost. Write to another file."
            )
        among += [written] * is_inside
    return among


def _check_order(given: Mapping[str, Any]) -> None:
    term, corpus = given.get("term"), given.get("corpus")
    term = term[0] if isinstance(term, list) else term
    with suppress(OSError):
        if term and corpus and corpus != "-" and not Path(corpus).exists() and Path(term).exists():
            raise OptionError(f"The corpus comes before the term: {term} {corpus}")
