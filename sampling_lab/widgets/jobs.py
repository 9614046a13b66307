"""Run slow work in time slices, so that a live figure's controls stay responsive.

The work is any function, such as `bootstrap`. It runs on its own thread, which is paused at its
next progress report when a slice ends.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from time import perf_counter
from typing import Any

from helpers.engine.progress import progress_listener, user_code_hook

SLICE_SECONDS = 0.06
PREFETCH_SLICE_SECONDS = 0.015
MAX_PAUSED_JOBS = 4  # older unfinished jobs are cancelled, and restart on demand
_is_time_sliced = ContextVar("is_time_sliced", default=False)
_paused_jobs: deque[Job[Any]] = deque()


class Unfinished(Exception):
    """Raised through a drawing function when a result is not ready. `args` holds the progress."""


class PrefetchCancelled(BaseException):
    """Stops a prefetch from running a user's function, which may be slow or have side effects."""


def _cancel_prefetch() -> None:
    raise PrefetchCancelled


def is_prefetching() -> bool:
    """Whether the frame being rendered has not been requested yet."""
    return user_code_hook.get() is _cancel_prefetch


@contextmanager
def use_time_slices(enabled: bool, prefetching: bool = False) -> Iterator[None]:
    """If `enabled`, `Job.result` raises `Unfinished` after one slice. Otherwise it blocks."""
    with (
        _is_time_sliced.set(enabled),
        user_code_hook.set(_cancel_prefetch if prefetching else None),
    ):
        yield


class Job[T]:
    def __init__(self, work: Callable[[], T]) -> None:
        self.progress, self._work, self._deadline = 0.0, work, 0.0
        self._future: Future[T] | None = None
        self._is_prefetch = False
        self._condition = threading.Condition()

    def advance(self, seconds: float) -> Future[T]:
        """Run the work for about `seconds`."""
        with self._condition:
            self._deadline = perf_counter() + seconds
            if self._future is None:
                self._future, self._is_prefetch = Future(), is_prefetching()
                threading.Thread(target=self._run_work, args=[self._future], daemon=True).start()
            future = self._future
            self._condition.notify_all()
        if not wait([future], seconds).done and self not in _paused_jobs:
            _paused_jobs.append(self)
            if len(_paused_jobs) > MAX_PAUSED_JOBS:
                _paused_jobs.popleft()._cancel_work()
        return future

    def result(self) -> T:
        """The result of the work, as for `Future.result`. See `use_time_slices`."""
        try:
            return self._get_result()
        except PrefetchCancelled:  # an earlier prefetch reached a user's function
            if is_prefetching():
                raise
            self._future = None
            return self._get_result()

    def _get_result(self) -> T:
        if self._future and self._future.done():
            return self._future.result()
        if self._future and is_prefetching() and not self._is_prefetch:
            raise PrefetchCancelled  # the user stopped this job, or changed the controls
        if not _is_time_sliced.get():
            self._cancel_work()
            result, self._future = self._work(), Future()
            self._future.set_result(result)
            return result
        future = self.advance(PREFETCH_SLICE_SECONDS if is_prefetching() else SLICE_SECONDS)
        if not future.done():
            raise Unfinished(self.progress)
        return future.result()

    def _cancel_work(self) -> None:
        with self._condition:
            if self._future and not self._future.done():
                self._future = None
                self._condition.notify_all()

    def _run_work(self, future: Future[T]) -> None:
        def pause_after_deadline(progress: float, elapsed_seconds: float) -> None:
            if elapsed_seconds > SLICE_SECONDS / 2:  # ignore the progress of a short inner loop
                self.progress = progress
            if perf_counter() > self._deadline or self._future is not future:
                with self._condition:
                    while self._future is future and perf_counter() > self._deadline:
                        self._condition.wait()
                    if self._future is not future:
                        raise SystemExit

        progress_listener.set(pause_after_deadline)
        user_code_hook.set(_cancel_prefetch if self._is_prefetch else None)
        try:
            future.set_result(self._work())
        except (Exception, PrefetchCancelled) as error:
            future.set_exception(error)
        except SystemExit:
            pass  # the job was cancelled


def memoize_job[T](function: Callable[..., T]) -> Callable[..., T]:
    """`function`, with its latest results cached and each call run as a `Job`."""
    get_job = lru_cache(maxsize=24)(lambda *arguments: Job(partial(function, *arguments)))
    return lambda *arguments: get_job(*arguments).result()
