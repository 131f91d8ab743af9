"""Which of many groups an output has room for."""

from collections.abc import Callable, Sequence
from heapq import nlargest
from typing import TypeVar

Group = TypeVar("Group")


def largest(groups: Sequence[Group], most: int, size: Callable[[Group], float]) -> list[Group]:
    """They stay in their own order. Of equals, the first are kept."""
    numbers = nlargest(most, range(len(groups)), lambda number: size(groups[number]))
    return [groups[number] for number in sorted(numbers)]
