"""Runs cached work in other processes, so that the server stays free to move dials."""

import contextlib
import itertools
import os
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import joblib
import psutil
from joblib.externals import loky

from .cache import Cached
from .errors import Cancelled, InputError
from .files import write_whole
from .i18n import Text
from .progress import Curve, Progress, Update
from .workspace_limits import LOCAL, allowance

R = TypeVar("R")
Slot = tuple[str, str]  # (owner, what it is for)

_REPORT_SECONDS = 0.05
_MOST_CURVE_POINTS = 200
_KEPT_SLOTS = 500
# Dials come first. At the very lowest priority, though, any other busy program would all but stop the training.
_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(eq=False)
class Job(Generic[R]):
    """One call. Its worker reports into the `mailbox` file, and gives up once that file is gone."""

    task: Cached[..., R]
    args: tuple[Any, ...]
    entry: tuple[str, str]
    mailbox: Path
    outcome: Future[R] = field(default_factory=Future)
    started: bool = False

    def done(self) -> bool:
        return self.outcome.done()

    def result(self, timeout: float | None = None) -> R:
        return self.outcome.result(timeout)

    def update(self) -> Update:
        try:
            return Update.model_validate_json(self.mailbox.with_suffix(".json").read_bytes())
        except (OSError, ValueError):
            return Update(share=float(self.done()))


class Workers:
    """Equal calls share one job, owners take turns, and a slot's new request cancels what it asked for before."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count or min(joblib.cpu_count(), 8)
        self._lock = threading.RLock()
        self._slots: dict[Slot, list[Job[Any]]] = {}
        self._running: dict[Job[Any], str] = {}
        self._served: dict[Slot, int] = {}
        self._warm = False
        self._tickets = itertools.count(1)
        self._mailboxes = tempfile.TemporaryDirectory(prefix="riskdial-", ignore_cleanup_errors=True)
        self._pool = self._new_pool()

    def request(self, slot: Slot, task: Cached[..., R], *args: Any) -> Job[R]:
        return self.request_all(slot, task, [args])[0]

    def request_all(self, slot: Slot, task: Cached[..., R], calls: Sequence[tuple[Any, ...]]) -> list[Job[R]]:
        """A job for each call's arguments, to be run in this order. `task` must take `progress`."""
        entries = [task.entry(*args) for args in calls]
        with self._lock:
            known = {job.entry: job for jobs in self._slots.values() for job in jobs if not job.done()}
            known |= {job.entry: job for job in self._slots.get(slot, ())}
            for entry, args in zip(entries, calls, strict=True):
                if entry not in known:
                    known[entry] = job = Job(task, args, entry, Path(self._mailboxes.name, str(next(self._tickets))))
                    if (found := task.load(entry)) is not None:
                        job.outcome.set_result(found)
            jobs = [known[entry] for entry in entries]
            self._assign(slot, jobs)
            return jobs

    def release(self, slot: Slot) -> None:
        with self._lock:
            self._assign(slot, [])

    def warm_up(self) -> None:
        """Start the processes and load the libraries before anyone waits for them."""
        with self._lock:
            for _ in range(0 if self._warm else self.count):
                self._pool.submit(_load_libraries)
            self._warm = True

    def close(self) -> None:
        with self._lock:
            for slot in list(self._slots):
                self._assign(slot, [], dispatch=False)
        self._pool.shutdown(kill_workers=True)
        self._mailboxes.cleanup()

    def _assign(self, slot: Slot, jobs: list[Job[Any]], dispatch: bool = True) -> None:
        dropped = set(self._slots.pop(slot, ()))
        if jobs:
            self._slots[slot] = jobs
        if len(self._slots) > _KEPT_SLOTS:
            dropped.update(self._slots.pop(next(iter(self._slots))))
        self._served = {slot: ticket for slot, ticket in self._served.items() if slot in self._slots}
        for job in dropped.difference(*self._slots.values()):
            job.mailbox.unlink(missing_ok=True)
            if not job.started and not job.done():
                job.outcome.set_exception(Cancelled())
        if dispatch:
            self._dispatch()

    def _dispatch(self) -> None:
        while len(self._running) < self.count:
            waiting = {
                slot: job
                for slot, jobs in self._slots.items()
                for job in reversed(jobs)
                if not (job.started or job.done())
            }
            busy = Counter(self._running.values())
            # A guest runs one job at a time, and guests together leave a worker for the person at the machine.
            guests_may_start = busy.total() - busy[LOCAL] < max(1, self.count - 1)
            allowed = [slot for slot in waiting if slot[0] == LOCAL or (guests_may_start and not busy[slot[0]])]
            if not allowed:
                return
            slot = min(allowed, key=lambda slot: (slot[0] != LOCAL, self._served.get(slot, 0)))
            job = waiting[slot]
            job.started, self._running[job], self._served[slot] = True, slot[0], next(self._tickets)
            job.mailbox.touch()
            try:
                future = self._pool.submit(_work, job.task, job.args, job.mailbox, allowance(slot[0]).job_seconds)
            except loky.BrokenProcessPool:  # the system ended a worker, most often for want of memory
                self._pool = self._new_pool()
                future = self._pool.submit(_work, job.task, job.args, job.mailbox, allowance(slot[0]).job_seconds)
            future.add_done_callback(partial(self._finish, job))

    def _finish(self, job: Job[Any], future: Future[Any]) -> None:
        with self._lock:
            del self._running[job]
            error = future.exception()
            if isinstance(error, loky.BrokenProcessPool):
                error = InputError(
                    "The training process was stopped, perhaps for lack of memory. Try fewer rows or indicators."
                )
            if error:
                job.outcome.set_exception(error)
            else:
                job.outcome.set_result(future.result())
            job.args = ()  # may hold a large table
            for file in (job.mailbox, job.mailbox.with_suffix(".json")):
                file.unlink(missing_ok=True)
        # This runs on the pool's own thread, which must not submit to the pool.
        threading.Thread(target=self._dispatch_later, daemon=True).start()

    def _dispatch_later(self) -> None:
        with self._lock:
            self._dispatch()

    def _new_pool(self) -> Any:
        return loky.ProcessPoolExecutor(self.count, initializer=_settle_in, initargs=(os.getpid(),), env=_ONE_THREAD)


def _settle_in(server: int) -> None:
    worker = psutil.Process()
    worker.nice(max(worker.nice(), _PRIORITY))

    def leave_with_server() -> None:
        while os.getppid() == server and psutil.pid_exists(server):
            time.sleep(1)
        os._exit(0)

    threading.Thread(target=leave_with_server, daemon=True).start()


def _load_libraries() -> None:
    import sklearn.ensemble  # noqa: F401
    import torch  # noqa: F401


def _work(task: Cached[..., R], args: tuple[Any, ...], mailbox: Path, most_seconds: float) -> R:
    started, reported = time.monotonic(), 0.0
    latest: Curve | None = None

    def report(share: float, stage: Text, curve: Curve | None) -> None:
        nonlocal reported, latest
        latest = curve or latest
        if time.monotonic() - reported < _REPORT_SECONDS:
            return
        if not mailbox.exists():
            raise Cancelled
        reported = time.monotonic()
        if reported - started > most_seconds:
            raise InputError(
                "A guest's job may run for {count} seconds. Try fewer rows or smaller settings.", count=most_seconds
            )
        thinned = latest[:: -(-len(latest) // _MOST_CURVE_POINTS)] if latest else None
        with contextlib.suppress(InputError):  # a missed report is no reason to stop
            write_whole(
                mailbox.with_suffix(".json"), Update(share=share, stage=stage, curve=thinned).model_dump_json().encode()
            )

    return task(*args, progress=Progress(report))
