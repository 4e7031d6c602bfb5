"""Run slow file work off the main thread, and bring its outcome back."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")


class Background(QObject):
    """Jobs run one at a time, in the order given."""

    _ended = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._threads = ThreadPoolExecutor(1)
        self._open = True
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(self, job: Callable[[], T], then: Callable[[Future[T]], object]) -> None:
        """`then` is called on the main thread, where `result()` gives the job's value or raises its error."""
        self._threads.submit(job).add_done_callback(lambda future: self._ended.emit(then, future))

    def wait(self) -> None:
        """Return once the jobs that were given have run."""
        self._threads.submit(int).result()

    def close(self, *, finish: bool = True) -> None:
        """Finish or drop the jobs that wait, and report on none."""
        self._open = False
        self._threads.shutdown(cancel_futures=not finish)

    def _deliver(self, then: Callable[[Future[Any]], object], future: Future[Any]) -> None:
        if self._open:
            then(future)
