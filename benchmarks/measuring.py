"""Ways to time work and to weigh it."""

import gc
import tracemalloc
from collections.abc import Callable, Sequence
from statistics import median, quantiles
from time import perf_counter


def seconds(work: Callable[[], object], times: int = 1) -> float:
    """The median wall time."""
    taken = []
    for _ in range(times):
        began = perf_counter()
        work()
        taken.append(perf_counter() - began)
    return median(taken)


def side_by_side(
    ours: Callable[[], object], floor: Callable[[], object], times: int
) -> tuple[float, float]:
    """Our median time, and its median ratio to the floor's. Taking turns cancels drift."""
    pairs = [(seconds(ours), seconds(floor)) for _ in range(times)]
    return median(one for one, _ in pairs), median(one / other for one, other in pairs)


def ms(time: float) -> str:
    return f"{time * 1000:.1f} ms"


def spread(times: Sequence[float]) -> str:
    slow = quantiles(times, n=20)[-1]
    return f"median {ms(median(times))}, 95% under {ms(slow)}, slowest {ms(max(times))}"


def peak(work: Callable[[], object]) -> int:
    gc.collect()
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most
