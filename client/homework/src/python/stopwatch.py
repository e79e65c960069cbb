"""Notices when the student's code has had its time."""

from __future__ import annotations

import _thread
import faulthandler
import signal
import sys
import threading
import time
from time import sleep
from typing import Callable

from loader import is_importing_library
from wire import replies

TICK_SECONDS = 0.05
# Code that uses less than this only looks now and then whether its wait is over.
IDLE_SECONDS_A_TICK = 0.001
# Ticks are counted only when this process gets to run, so a busy machine does not add to them.
IDLE_TICKS_ALLOWED = 60
STUCK_SECONDS = 15
MOST_IMPORT_SECONDS = 15


class Stopwatch:
    """Calls `overrun` from another thread when the student's code spins, or waits for nothing."""

    def __init__(self, overrun: Callable[[str], None]) -> None:
        self.overrun = overrun
        self.deadline: float | None = None
        self.allowance = 0.0
        self.idle_ticks = 0
        self.lock = threading.RLock()
        self.import_seconds = 0.0
        # For how long, in all, the student's code has waited for something other than a typed line.
        self.idle_seconds = 0.0
        # Started so, it is not among the threads that the student's code can list.
        _thread.start_new_thread(self.watch, ())

    def start(self, cpu_seconds: float) -> None:
        """Allows this much processor time from now."""
        with self.lock:
            self.allowance, self.idle_ticks = cpu_seconds, 0
            self.deadline = time.process_time() + cpu_seconds
            if sys.platform != "win32":
                # One long sum holds up every thread, and then only the system can end it.
                signal.setitimer(signal.ITIMER_PROF, 2 * cpu_seconds + 1)

    def stop(self) -> None:
        """Ends the allowance."""
        with self.lock:
            self.deadline = None
            if sys.platform != "win32":
                signal.setitimer(signal.ITIMER_PROF, 0)

    def watch(self) -> None:
        """Looks at the clock for as long as the process lives."""
        while True:
            if sys.platform == "win32":
                # No timer counts processor time here. This one rings only if one long sum
                # keeps this thread from coming round again.
                faulthandler.dump_traceback_later(STUCK_SECONDS, file=replies, exit=True)
            before = self.others_time()
            sleep(TICK_SECONDS)
            used = self.others_time() - before
            has_run = used > IDLE_SECONDS_A_TICK
            self.idle_ticks = 0 if has_run else self.idle_ticks + 1
            with self.lock:
                if self.deadline is not None and not has_run:
                    self.idle_seconds += TICK_SECONDS
                if self.deadline is not None and self.import_seconds < MOST_IMPORT_SECONDS:
                    if has_run and is_importing_library():
                        self.import_seconds += used
                        self.start(self.allowance)
            verdict = self.verdict()
            if verdict:
                self.overrun(verdict)

    @staticmethod
    def others_time() -> float:
        """The processor time of all threads but this one."""
        # In this order, since reading a thread's clock is what brings the process's up to date.
        if sys.platform == "darwin":
            # Apple's own Python has no `thread_time`.
            own = time.clock_gettime(time.CLOCK_THREAD_CPUTIME_ID)
        else:
            own = time.thread_time()
        return time.process_time() - own

    def verdict(self) -> str:
        """How the allowance has been overrun, if it has."""
        deadline = self.deadline
        if deadline is None:
            return ""
        if time.process_time() > deadline:
            return "spins"
        return "stalls" if self.idle_ticks > IDLE_TICKS_ALLOWED else ""
