"""The student's clock. Whenever all their threads are waiting, it jumps to the end of the first wait."""

from __future__ import annotations

import contextlib
import math
import threading
import time
from threading import Thread, current_thread, main_thread
from time import monotonic
from time import sleep as real_sleep
from typing import Any, Callable, Iterator

from stand_ins import replace
from wire import Stop

# How long a sleep of the main thread lets others work that are not known to be waiting.
GRACE_SECONDS = 0.02
LONGEST_NAP_SECONDS = 0.01
# So that a loop which watches the clock soon ends.
SECONDS_A_READING = 0.0001

real_join, real_wait = Thread.join, threading.Condition.wait
skipped = 0.0
# Whether the run is over, so that a thread that sleeps is ended instead.
is_stopped = False
# When each waiting thread's time is up, and whether it has been woken sooner.
waits: dict[Thread, tuple[float, Callable[[], bool]]] = {}


@contextlib.contextmanager
def waiting(until: float, is_woken: Callable[[], bool]) -> Iterator[None]:
    """Lists this thread among those that wait."""
    waits[current_thread()] = until, is_woken
    try:
        yield
    finally:
        del waits[current_thread()]


def is_next(until: float) -> bool:
    """Whether no thread has anything to do before this time."""
    listed = [waits.get(thread) for thread in threading.enumerate()]
    return all(it and it[0] >= until and not it[1]() for it in listed)


def sleep(seconds: float, is_woken: Callable[[], bool] = bool) -> None:
    """Stands in for `time.sleep`."""
    global skipped
    if not seconds >= 0:
        real_sleep(seconds)
    if threading.active_count() == 1 and not is_stopped:
        skipped += seconds
        return
    began = monotonic()
    until = began + skipped + seconds
    with waiting(until, is_woken):
        while not is_stopped:
            waited, left = monotonic() - began, until - monotonic() - skipped
            if left <= 0 or is_woken():
                return
            if is_next(until) or (waited > GRACE_SECONDS and current_thread() is main_thread()):
                skipped += left
                return
            real_sleep(min(waited / 4, LONGEST_NAP_SECONDS))
    raise Stop


def join(thread: Thread, timeout: float | None = None) -> None:
    """Stands in for `Thread.join`."""
    with waiting(math.inf, lambda: timeout is not None or thread not in threading.enumerate()):
        real_join(thread, timeout)


def wait(condition: threading.Condition, timeout: float | None = None) -> bool:
    """Stands in for `Condition.wait`, on which events, queues and futures rest."""
    with waiting(math.inf, lambda: timeout is not None or not vars(condition)["_waiters"]):
        return real_wait(condition, timeout)


def run_timer(timer: threading.Timer) -> None:
    """Stands in for `Timer.run`."""
    sleep(max(timer.interval, 0), timer.finished.is_set)
    if not timer.finished.is_set():
        timer.function(*timer.args, **timer.kwargs)
    timer.finished.set()


def other_threads() -> list[Thread]:
    """The threads that the student's code has started, and that have not ended."""
    return [thread for thread in threading.enumerate() if thread is not main_thread()]


def await_threads() -> None:
    """Waits for each thread that Python would wait for before it exits."""
    while not is_stopped and (left := [thread for thread in other_threads() if not thread.daemon]):
        left[0].join()


def stop() -> None:
    """Has each thread end when it next sleeps."""
    global is_stopped
    is_stopped = True


def restart() -> bool:
    """Readies the clock for another run, unless a thread of the last will not end."""
    global skipped, is_stopped
    for thread in other_threads():
        real_join(thread, 5 * LONGEST_NAP_SECONDS)
        if thread.is_alive():
            return False
    skipped, is_stopped = 0.0, False
    return True


def ahead(read: Callable[[], Any], unit: Callable[[float], Any]) -> Callable[[], Any]:
    """One of the system's clocks, with the time that has been skipped."""

    def reading() -> Any:
        global skipped
        skipped += SECONDS_A_READING
        return read() + unit(skipped)

    return reading


def install() -> None:
    """Puts the stand-ins in place."""
    replace(time, sleep=sleep)
    for name in ("time", "monotonic", "perf_counter"):
        in_nanoseconds = ahead(vars(time)[f"{name}_ns"], lambda seconds: int(seconds * 1e9))
        replace(time, **{name: ahead(vars(time)[name], float), f"{name}_ns": in_nanoseconds})
    Thread.join = join  # type: ignore[method-assign, assignment]
    threading.Condition.wait = wait  # type: ignore[method-assign, assignment]
    threading.Timer.run = run_timer  # type: ignore[method-assign, assignment]
