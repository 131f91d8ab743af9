"""A bounded memory that threads share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar

from spacy_keyness.running import check_wanted

Kept = TypeVar("Kept")


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    made: list[Any] = field(default_factory=list)
    size: int = 0


class Recent:
    """The latest few things that were made. Two who ask at once wait for one making."""

    def __init__(self, most: int, most_bytes: int = 0) -> None:
        self._most, self._most_bytes = most, most_bytes
        self._slots: dict[Hashable, _Slot] = {}
        self._lock = Lock()

    def get(
        self, key: Hashable, make: Callable[[], Kept], size: Callable[[Kept], int] = lambda _: 0
    ) -> Kept:
        with self._lock:
            slot = self._slots[key] = self._slots.pop(key, _Slot())
        while not slot.lock.acquire(timeout=0.05):
            check_wanted()
        try:
            if not slot.made:
                slot.made.append(make())
                slot.size = size(slot.made[0])
            return slot.made[0]
        finally:
            slot.lock.release()
            with self._lock:
                slots = self._slots
                while len(slots) > self._most or (
                    sum(it.size for it in slots.values()) > self._most_bytes
                ):
                    del slots[next(iter(slots))]

    def clear(self) -> None:
        with self._lock:
            self._slots.clear()
