"""What a request may cost, and how it is refused."""

from spacy_keyness.errors import KeynessError

LIMITS = {
    "corpusBytes": 4_000_000_000,
    "files": 200_000,
    "nameCharacters": 1_000,
    "optionCharacters": 30_000,
    "bodyBytes": 10_000_000,
    "themeEntries": 100_000,
    "pageRows": 5_000,
    "pagedLines": 5_000_000,
    "downloadRows": 1_000_000,
    "querySeconds": 300,
    "queriesAtOnce": 8,
}


class Refusal(KeynessError):
    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message, status)
        self.status = status

    def __str__(self) -> str:
        return self.args[0]


def too_slow() -> Refusal:
    return Refusal(
        f"This took over {LIMITS['querySeconds']} seconds, which is the limit here. "
        "Ask for less, or use the command line.",
        422,
    )


def explained(error: BaseException) -> Refusal:
    """Any failure as one line."""
    if isinstance(error, KeynessError):
        return Refusal(str(error), getattr(error, "status", 400))
    if isinstance(error, MemoryError):
        return Refusal("Out of memory. Raise --min-count, or choose fewer documents.", 422)
    if isinstance(error, OSError) and error.strerror:
        return Refusal(f"{error.strerror}: {error.filename or 'the data folder'}.", 409)
    what = " ".join(f"{type(error).__name__}: {error}".split())[:300]
    return Refusal(f"This is a fault in keyness ({what}). Please report it.", 500)
