"""What a reader has to say: errors that name a place, and notes gathered one to a kind."""

from dataclasses import dataclass, field

from spacy_keyness.errors import InputError
from spacy_keyness.installers import install_command
from spacy_keyness.output.phrasing import counted

PASSED_OVER = "Passed over as not documents"
_MOST_NAMED = 5
_LONGEST_QUOTE = 40


class NotDocumentsError(InputError):
    """A file is sound but holds no documents, so that in a folder it is passed over."""

    heading = PASSED_OVER


class MayBeListError(NotDocumentsError):
    heading = "Passed over as perhaps frequency lists (--input-format text reads them)"


def quoted(value: str) -> str:
    """A value from a file, short and harmless enough for a message."""
    return repr(value if len(value) <= _LONGEST_QUOTE else value[:_LONGEST_QUOTE] + "…")


def one_line(text: object) -> str:
    line = str(text)
    return line if line.isprintable() else "".join(c if c.isprintable() else " " for c in line)


def missing_library(label: str, library: str) -> InputError:
    command = install_command([library])
    return InputError(f"Reading {label} needs the library {library}. Run: {command}")


@dataclass
class Log:
    """Gathers names under headings, so that a thousand stray files make one note."""

    skip_bad: bool = False
    _names: dict[str, list[str]] = field(default_factory=dict)
    _counts: dict[str, int] = field(default_factory=dict)
    _latest: dict[str, str] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    _choices: dict[tuple[str, str, str], int] = field(default_factory=dict)

    def state(self, choice: str, override: str, count: int = 0, unit: str = "") -> None:
        """Record a choice that changes a count, and the option that overrides it.

        Counts are summed over files, and stand with their unit in the place of `{}`, as in
        `state("Nexis download, {}; headers left out", "--raw", 74, "article")`.
        """
        key = choice, override, unit
        self._choices[key] = self._choices.get(key, 0) + count

    def state_any(self, choice: str, count: int, unit: str) -> None:
        """Record what was done to raw text, if anything was."""
        if count:
            self.state(choice, "--raw", count, unit)

    def choices(self) -> dict[str, str]:
        """Each with its override."""
        stated = {}
        for (choice, override, unit), count in self._choices.items():
            stated[one_line(choice.replace("{}", counted(count, unit), bool(unit)))] = override
        return stated

    def add(self, heading: str, name: str) -> None:
        if self._latest.get(heading) == name:  # Some files are read twice.
            return
        self._latest[heading] = name
        self._counts[heading] = self._counts.get(heading, 0) + 1
        if self._counts[heading] <= _MOST_NAMED:
            self._names.setdefault(heading, []).append(name)

    def fail(self, error: InputError, left_out: str) -> None:
        """Stop, or under --skip-bad record what is left out and go on."""
        if not self.skip_bad:
            raise error from None
        self.skipped.append(one_line(f"Left out {left_out}: {error}"))

    def notes(self, source: str = "") -> list[str]:
        notes = [
            one_line(f"{source}: {choice} ({override} overrides this).")
            for choice, override in self.choices().items()
            if source
        ]
        for heading, names in self._names.items():
            more = self._counts[heading] - len(names)
            rest = f" and {more:,} more" if more else ""
            notes.append(one_line(f"{heading}: {', '.join(names)}{rest}."))
        return notes + self.skipped


@dataclass
class Account:
    """What the reading of one source came to, beside its documents."""

    notes: list[str] = field(default_factory=list)
    heeded: set[str] = field(default_factory=set)
    """The options that had a say."""
    choices: list[str] = field(default_factory=list)
    """Those that change a count. They are among the notes too."""

    def take(self, log: Log, source: object) -> None:
        self.notes += log.notes(str(source))
        self.choices += log.choices()
