"""Work through many files on every core, reporting as it goes."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from vistdesk.album.photo import UnreadableError

T = TypeVar("T")
R = TypeVar("R")

Report = Callable[[str, int, int], object]
"""Hears what is being done, and how many files of how many are behind it. It cancels by raising."""

_MOST_THREADS = 4
"""Each may hold a decoded photo."""


def unreported(doing: str, done: int, total: int) -> None:
    pass


def described(doing: str, done: int, total: int) -> str:
    return f"{doing} ({done:,} of {total:,})" if total else doing


def each_file(
    doing: str, work: Callable[[T], R], items: Sequence[T], report: Report
) -> Iterator[tuple[T, R | UnreadableError]]:
    """Each item, in order, with its result or the reason that it has none."""

    def attempt(item: T) -> R | UnreadableError:
        try:
            return work(item)
        except UnreadableError as reason:
            return UnreadableError(str(reason))  # without the traceback, which holds on to the picture

    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        report(doing, 0, len(items))
        for done, pair in enumerate(zip(items, threads.map(attempt, items), strict=True), 1):
            report(doing, done, len(items))
            yield pair
    finally:
        threads.shutdown(cancel_futures=True)
