"""How BLAS is used in tagging. It gets one thread: our own threads and processes fill the cores."""

from contextlib import ExitStack
from functools import cache
from threading import Lock
from typing import Any

from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

# With AVX-512, OpenBLAS has kernels for small products that copy neither factor.
_WITH_SMALL_KERNELS = {"SkylakeX", "Cooperlake", "SapphireRapids"}
_SMALL_PRODUCT = 1_000_000


class _OneBlasThread:
    """Holds BLAS to one thread until the last of the annotators running at once is done."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._users = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(_blas().limit(limits=1))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def blas_threads() -> int:
    """How many BLAS may use now. OMP_NUM_THREADS and threadpoolctl are how users limit NumPy."""
    return min((library.num_threads for library in _blas().lib_controllers), default=1)


def product(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """`left @ right`, a few rows at a time where that is quicker. Any stacks are of one height."""
    *stack, rows, inner = left.shape
    parts = _parts(rows, inner * right.shape[-1])
    result = left.reshape(*stack, parts, -1, inner) @ right[..., None, :, :]
    return result.reshape(*stack, rows, -1)


@cache
def _parts(rows: int, row_work: int) -> int:
    if _WITH_SMALL_KERNELS.isdisjoint(it.get("architecture") for it in _blas().info()):
        return 1
    equal = (parts for parts in range(1, rows + 1) if rows % parts == 0)
    return next((parts for parts in equal if rows // parts * row_work <= _SMALL_PRODUCT), 1)


one_blas_thread = _OneBlasThread()
