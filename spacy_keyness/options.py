"""How an option is declared. Signatures, the command line and the spaCy config come from that."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields, replace
from functools import cached_property, wraps
from inspect import Parameter, Signature
from numbers import Real
from types import NoneType, UnionType
from typing import (
    Any,
    ClassVar,
    Literal,
    ParamSpec,
    Self,
    TypeVar,
    Union,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
)

from spacy_keyness.errors import OptionError, check_choice
from spacy_keyness.paths import FilePath, FromFiles, absolute, inputs_of, sparing

PANELS = (
    *("Which documents", "What is counted", "Which rows", "Scores and tests"),
    *("Reading", "Tagging", "Output", "Running"),
)
SIDES, COUNTING, ROWS, SCORING, READING, TAGGING, OUTPUT, RUNNING = PANELS

Group = TypeVar("Group", bound="Options")
Returned = TypeVar("Returned")
Parameters = ParamSpec("Parameters")

_KIND_NAMES = {bool: "True or False", int: "a whole number", float: "a number", str: "a string"}


@dataclass(frozen=True, eq=False, repr=False)
class Option:
    help: str
    """`{choices}` stands for a Literal's values. With no help, it is for Python alone."""
    metavar: str | None = None
    panel: str = ""
    flags: tuple[str, ...] = ()
    """Where they are not just the name with hyphens."""
    least: float | None = None
    most: float | None = None
    check: Callable[[Any], object] | None = None
    """Raises an OptionError for a value that the type and the bounds let through."""
    needs: tuple[Callable[[Any], object], str] | None = None
    """Whether it has any effect beside the other options; and what to say if not."""
    path: Literal["input", "output"] | None = None
    repeatable: bool = False
    bare: str | None = None
    """The value of the flag where it stands alone."""
    default: Any = None
    is_argument: bool = False
    # These are filled in from the field.
    name: str = ""
    type: Any = Any

    @property
    def flag(self) -> str:
        if self.is_argument and not self.flags:
            return self.name.upper()
        no = "no-" * (self.default is True)
        return self.flags[-1] if self.flags else f"--{no}{self.name.replace('_', '-')}"

    @property
    def described(self) -> str:
        return self.help.replace("{choices}", ", ".join(self.choices))

    @cached_property
    def members(self) -> tuple[Any, ...]:
        return get_args(self.type) if get_origin(self.type) in (Union, UnionType) else (self.type,)

    @cached_property
    def choices(self) -> list[str]:
        literals = (member for member in self.members if get_origin(member) is Literal)
        return list(dict.fromkeys(value for each in literals for value in get_args(each)))

    @cached_property
    def kinds(self) -> tuple[Any, ...]:
        """The classes that a value may have, None aside."""
        kinds = (get_origin(member) or member for member in self.members if member is not NoneType)
        return tuple(dict.fromkeys(str if kind is Literal else kind for kind in kinds))

    @property
    def parameter(self) -> Parameter:
        """A repeatable argument takes all that are left, as `*args` does."""
        if self.is_argument and self.repeatable:
            return Parameter(self.name, Parameter.VAR_POSITIONAL, annotation=self.type)
        kind = Parameter.POSITIONAL_OR_KEYWORD if self.is_argument else Parameter.KEYWORD_ONLY
        return Parameter(self.name, kind, default=self.default, annotation=self.type)

    def is_default(self, value: Any) -> bool:
        if self.default is None and (value is False or (isinstance(value, list) and not value)):
            return True
        return value is self.default or (isinstance(value, str | Real) and value == self.default)

    def checked(self, value: Any) -> Any:
        """The value as plain data that can be read more than once."""
        if self.type is Any or (value is None and NoneType in self.members):
            return value
        if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
            value = sorted(value) if isinstance(value, set | frozenset) else list(value)
        elif hasattr(value, "dtype"):
            value = value.item()
        if self.choices:
            check_choice(self.flag, value, self.choices)
        elif isinstance(value, int | float) and not isinstance(value, self.kinds):
            # 1e6 will do for a whole number, and 1 for True.
            exact = (k for k in self.kinds if k in (bool, int, float) and _converts(value, k))
            value = next(exact, type(value))(value)
        if not isinstance(value, self.kinds):
            wanted = [_KIND_NAMES[kind] for kind in self.kinds if kind in _KIND_NAMES]
            remedy = " or ".join(wanted or ["what help() shows for it"])
            raise OptionError(f"{self.flag} is {value!r:.60}. Give {remedy}.")
        if self.least is not None and not self.least <= value <= (self.most or sys.float_info.max):
            limit = "or more" if self.most is None else f"to {self.most:,}"
            raise OptionError(f"{self.flag} is {value}. Give {self.least} {limit}.")
        is_count = self.least is not None and self.most is None and isinstance(value, int)
        if is_count and value > sys.maxsize:
            raise OptionError(f"{self.flag} is {value}. Give at most {sys.maxsize:,}.")
        if self.check is not None:
            self.check(value)
        return value


def _converts(number: float, kind: type) -> bool:
    return abs(number) <= sys.float_info.max and kind(number) == number


def option(
    help: str,
    metavar: str | None = None,
    *,
    default: Any = MISSING,
    kw_only: bool = True,
    **more: Any,
) -> Any:
    """A field of `Options`, and with `kw_only=False` an argument. `more` are fields of `Option`."""
    shown = Parameter.empty if default is MISSING else default
    known = Option(help, metavar, default=shown, is_argument=not kw_only, **more)
    return field(default=default, kw_only=kw_only, metadata={"": known})


def in_order(options: Iterable[Option]) -> list[Option]:
    """That of a signature, and then of the help's panels."""
    return sorted(options, key=lambda it: -1 if it.is_argument else PANELS.index(it.panel))


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(option,))
class Options:
    """A group of options: a frozen dataclass that checks its values. Groups join by inheritance."""

    declared: ClassVar[dict[str, Option]] = {}
    HELP: ClassVar[Mapping[str, str]] = {}
    """Other words for inherited options."""
    EVERYDAY: ClassVar[tuple[str, ...]] = ()
    """The options that `-h` shows, beside those that the inherited groups name."""
    named: frozenset[str] = frozenset()
    """Which options the caller named."""

    def __init_subclass__(cls, panel: str = SIDES) -> None:
        # The methods are shared, since generating them for every group slows each start.
        dataclass(init=False, eq=False, repr=False)(cls)
        declared = {}
        for own in fields(cls):  # type: ignore[arg-type]
            known = own.metadata[""]
            if not known.name:
                vars(known).update(name=own.name, type=own.type, panel=known.panel or panel)
            declared[own.name] = known
        declared |= {name: replace(declared[name], help=text) for name, text in cls.HELP.items()}
        cls.declared = {known.name: known for known in in_order(declared.values())}

    def __init__(self, **named: Any) -> None:
        for name in named.keys() - self.declared.keys():
            check_choice("option", name, self.declared)
        for name, known in self.declared.items():
            if (value := named.get(name, known.default)) is Parameter.empty:
                raise TypeError(f"missing a required argument: {name!r}")
            vars(self)[name] = value if value is known.default else known.checked(value)
        self.__post_init__()

    def __post_init__(self) -> None:
        """For checks of several options together."""

    def __setattr__(self, name: str, value: Any) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    @classmethod
    def of(cls, named: Mapping[str, Any], defaults: Mapping[str, Any] = {}) -> Self:
        """What a caller asks for. Of `defaults`, those that would have no effect are left out."""
        options = cls(**{**defaults, **named})
        if idle := options.idle().keys() - named.keys():
            return cls.of(named, {name: defaults[name] for name in defaults.keys() - idle})
        vars(options)["named"] = frozenset(named)
        options.refuse_idle(options)
        return options

    @classmethod
    def everyday(cls) -> set[str]:
        return {name for group in cls.__mro__ for name in vars(group).get("EVERYDAY", ())}

    def part(self, group: type[Group], **changes: Any) -> Group:
        """These values, as far as that group has them."""
        shared = group.declared.keys() & self.declared.keys()
        return group(**{name: getattr(self, name) for name in shared} | changes)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared}

    def is_given(self, name: str) -> bool:
        return name in self.named and not self.declared[name].is_default(getattr(self, name))

    def refuse(self, *names: str, reason: str) -> None:
        """Stop if one of these options was given, since it would have no effect."""
        for name in filter(self.is_given, names):
            raise OptionError(f"{self.declared[name].flag} has no effect {reason}")

    def idle(self) -> dict[str, str]:
        """The options that are set and lack what they need, each with what to say."""
        return {
            name: known.needs[1]
            for name, known in self.declared.items()
            if known.needs
            and not known.is_default(getattr(self, name))
            and not known.needs[0](self)
        }

    def refuse_idle(self, used: "Options") -> None:
        """`used` are the same options as the run has come to use them."""
        for name, reason in used.idle().items():
            self.refuse(name, reason=reason)

    def paths(self, role: str) -> list[FilePath]:
        names = [name for name, known in self.declared.items() if known.path == role]
        return [path for name in names for path in inputs_of(getattr(self, name))]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.values() == other.values()

    def __hash__(self) -> int:
        return hash(tuple(self.values().values()))


def takes(
    group: Callable[Parameters, Group],
) -> Callable[[Callable[[Group], Returned]], Callable[Parameters, Returned]]:
    """Makes a function of one `Options` into a public one, with a parameter for each option."""
    kind = cast(type[Group], group)

    def decorate(work: Callable[[Group], Returned]) -> Callable[Parameters, Returned]:
        parameters = [known.parameter for known in kind.declared.values()]
        arguments = Signature([each for each in parameters if each.kind < each.KEYWORD_ONLY])

        def call(options: Group) -> Returned:
            inputs = options.paths("input")
            with sparing(inputs, options.paths("output")):
                outcome = work(options)
            if isinstance(outcome, FromFiles) and inputs:
                # The working folder may be another by the time that it is saved.
                return replace(outcome, inputs=tuple(map(absolute, inputs)))
            return outcome

        @wraps(work)
        def function(*args: Any, **named: Any) -> Returned:
            bound = arguments.bind_partial(*args).arguments
            for name in bound.keys() & named.keys():
                raise TypeError(f"{work.__name__}() got multiple values for argument {name!r}")
            return call(kind.of(bound | named))

        returned = work.__annotations__["return"]
        annotations = {each.name: each.annotation for each in parameters}
        function.__annotations__ = annotations | {"return": returned}
        signature = Signature(parameters, return_annotation=returned)
        vars(function).update(__signature__=signature, options=kind, call=call)
        return function

    return decorate
