"""Makes a command of a library function, from the declarations of its options."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any, ClassVar

import typer

import spacy_keyness
from spacy_keyness.analyses.run import Question
from spacy_keyness.annotate.pipelines import config_options
from spacy_keyness.cli.console import ProgressBar, say
from spacy_keyness.cli.helping import Helping
from spacy_keyness.cli.showing import OTHER_OUTPUTS, Output, ResultOutput
from spacy_keyness.errors import OptionError
from spacy_keyness.options import TAGGING, Option, Options, in_order, option
from spacy_keyness.paths import sparing
from spacy_keyness.terms.options import TermOptions


class Installing(Options, panel=TAGGING):
    install: bool = option(
        "Install a missing spaCy pipeline. KEYNESS_NO_INSTALL=1 forbids it too.", default=True
    )


class OncePerOption(Helping):
    """Typer would keep the last of two values, and has no option whose value is optional."""

    bare: ClassVar[Mapping[str, str]] = {}

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        args = [
            f"{word}={self.bare[word]}" if word in self.bare and following.startswith("-") else word
            for word, following in zip(args, [*args[1:], "-"], strict=False)
        ]
        given: list[Any] = self.make_parser(ctx).parse_args(list(args))[2]
        for parameter, times in Counter(given).items():
            is_harmless = getattr(parameter, "is_flag", False) and not parameter.secondary_opts
            if times > 1 and not (parameter.multiple or is_harmless):
                flags = " or ".join([max(parameter.opts, key=len), *parameter.secondary_opts])
                raise OptionError(f"{flags} is given {times} times, and takes one value. Keep one.")
        try:
            return super().parse_args(ctx, list(args))
        except typer.TyperException as error:
            if (message := error.format_message()).startswith("Got unexpected extra argument"):
                raise OptionError(
                    f"{message}. Put a phrase, or anything else with a space in it, in quotes, "
                    'as in "health care". For several files, name their folder.'
                ) from None
            for flag in filter(args.__contains__, self.bare):
                if message.startswith("Missing argument"):
                    raise OptionError(
                        f"An argument is missing, and the word after {flag} is always its file. "
                        f"To give none, put {flag} last."
                    ) from None
            raise


class Command:
    _output: type[Output] = Output

    def __init__(self, name: str) -> None:
        """`name` is also that of the library function."""
        self._name, self._function = name, getattr(spacy_keyness, name)
        self._question: type[Question] = self._function.options
        self._output = OTHER_OUTPUTS.get(name, ResultOutput)
        installing = Installing.declared if "install" in self._question.declared else {}
        declared = self._question.declared | installing | self._output.declared
        self.options = in_order(known for known in declared.values() if known.help)

    def add_to(self, app: typer.Typer) -> None:
        def callback(_context: typer.Context, **values: Any) -> None:
            source: Any = _context.get_parameter_source
            given = [name for name in values if source(name).name != "DEFAULT"]
            self._run({name: values[name] for name in given})

        context = Parameter("_context", Parameter.KEYWORD_ONLY, annotation=typer.Context)
        parameters = [context, *map(_parameter, self.options)]
        callback.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        callback.__annotations__ = {each.name: each.annotation for each in parameters}
        bare = {known.flag: known.bare for known in self.options if known.bare}
        everyday = self._question.everyday() | self._output.everyday()
        parser = type("Parser", (OncePerOption,), {"bare": bare, "everyday": everyday or None})
        lines = (f"keyness {self._name} {words}".strip() for words in self._question.EXAMPLES)
        summary = self._question.__doc__
        app.command(self._name, cls=parser, help=summary, epilog="\n".join(lines))(callback)

    def _run(self, given: dict[str, Any]) -> None:
        _check_order(given)
        # In Python a list of stop words holds words, so files are named in one string.
        given |= {
            it.name: ",".join(given[it.name]) for it in self.options if it.bare and it.name in given
        }
        showing = {name: given.pop(name) for name in self._output.declared if name in given}
        output = self._output.of(showing)
        may_install = given.pop("install", True)
        defaults = self._config_defaults(given)
        if output.wants_all_rows:
            defaults.update(self._question.WHEN_SAVED)
        values = defaults | given
        sources = [values.get(known.name) for known in self.options if known.path == "input"]
        bar = ProgressBar(sources, quiet=output.quiet)
        if "install" in self._question.declared:
            defaults |= {"progress": bar.advance, "install": installer(may_install)}
        options = self._question.of(given, defaults)
        with sparing(options.paths("input"), output.paths("output")):
            with bar:
                outcome = self._function.call(options)
            notes = output.show(outcome, options)
        for note in () if output.quiet else notes:
            say(f"Note: {note}")

    def _config_defaults(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Only a command that compares two sources takes the component's scores and filters."""
        if "config" not in given:
            return {}
        declared = self._question.declared
        usable = declared.keys() & (declared if "target" in declared else TermOptions.declared)
        if given.keys() & {"where", "against", "by"}:
            usable.discard("reference")
        configured = config_options(given["config"])
        return {name: value for name, value in configured.items() if name in usable}


def _parameter(known: Option) -> Parameter:
    kind: Any = known.kinds[0] if known.kinds in ((bool,), (int,), (float,)) else str
    default = None if known.default == () else known.default
    if known.is_argument and not known.flags:
        info = typer.Argument(help=known.described)
    else:
        flag = f"--{known.name.replace('_', '-')}"
        info = typer.Option(
            *known.flags or [f"{flag}/{known.flag}" if default is True else flag],
            help=known.described,
            metavar=known.metavar,
            rich_help_panel=known.panel,
        )
    annotation = Annotated[list[kind] if known.repeatable else kind, info]  # type: ignore[valid-type]
    return Parameter(known.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def installer(allowed: bool) -> Callable[[str], None] | None:
    if not allowed or os.environ.get("KEYNESS_NO_INSTALL", "") not in ("", "0"):
        return None

    def install(name: str) -> None:
        from spacy_keyness.cli.install import install_model

        install_model(name, say)

    return install


def _check_order(given: Mapping[str, Any]) -> None:
    term, corpus = given.get("term"), given.get("corpus")
    term = term[0] if isinstance(term, list) else term
    with suppress(OSError):
        if term and corpus and corpus != "-" and not Path(corpus).exists() and Path(term).exists():
            raise OptionError(f"The corpus comes before the term: {term} {corpus}")
