"""Work through many files on every core, reporting as it goes."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from vistdesk.album.photo import UnreadableError
from vistdesk.system.progress import Progress, Report, Stage

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 4
"""Each may hold a decoded photo."""


def each_file(
    stage: Stage, work: Callable[[T], R], items: Sequence[T], report: Report
) -> Iterator[tuple[T, R | UnreadableError]]:
    """Each item, in order, with its result or the reason that it has none."""

    def attempt(item: T) -> R | UnreadableError:
        try:
            return work(item)
        except UnreadableError as reason:
            return UnreadableError(str(reason))  # without the traceback, which holds on to the picture

    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        results = threads.map(attempt, items)
        for done, item in enumerate(items):
            report(Progress(stage, done, len(items)))
            yield item, next(results)
    finally:
        threads.shutdown(cancel_futures=True)
