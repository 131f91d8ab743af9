"""`keyness open`. The server and its libraries load only when it runs."""

from functools import partial
from typing import Any, ClassVar

from spacy_keyness.analyses.run import Question
from spacy_keyness.cli.command import Command, Installing, installer
from spacy_keyness.cli.console import say
from spacy_keyness.cli.demo import SINCE, save_addresses
from spacy_keyness.corpus.loader import LoadOptions
from spacy_keyness.options import OUTPUT, READING, TAGGING, in_order, option


class OpenOptions(Question, LoadOptions, panel=OUTPUT):
    """All of it, live in your browser: bring texts, compare them, and follow any term."""

    EVERYDAY = ("metadata", "browser", "port")
    EXAMPLES: ClassVar = ("", "speeches/", "reviews.csv --text-column review --lang de")

    corpus: str | None = option(
        "A folder, a file or a saved corpus. Without it, drop texts on the page.",
        default=None,
        kw_only=False,
    )
    browser: bool = option("With --no-browser, only print the address.", default=True)
    port: int | None = option(
        "Listen on this port. Usually any free one.", "N", default=None, least=1, most=65_535
    )


class OpenCommand(Command):
    def __init__(self) -> None:
        self._name, self._question = "open", OpenOptions
        declared = OpenOptions.declared | Installing.declared
        self.options = in_order(known for known in declared.values() if known.help)

    def _run(self, given: dict[str, Any]) -> None:
        may_install = installer(given.pop("install", True)) is not None
        options = OpenOptions.of(given)
        if options.corpus is None:
            reading = (it.name for it in self.options if it.panel in (READING, TAGGING))
            options.refuse(*reading, reason="without CORPUS. Name one, or choose this on the page.")
        from spacy_keyness.app.server import serve
        from spacy_keyness.cli.install import install_model

        serve(
            options.corpus,
            {name: value for name, value in given.items() if name in LoadOptions.declared},
            port=options.port,
            browser=options.browser,
            install=install_model if may_install else None,
            demo=partial(save_addresses, since=SINCE),
            announce=_announce,
        )


def _announce(address: str) -> None:
    print(address, flush=True)
    say("If no page opens, paste that address into a browser. Ctrl-C stops the server.")
