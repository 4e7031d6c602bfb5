"""Run slow file work off the main thread, and bring its outcome back."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from vistdesk.system.progress import Progress, Report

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


class _Cancelled(Exception):
    pass


class Task(QObject):
    """Long work over many files, which tells how far it is and can be called off."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._background = Background(self)
        self._round = self._jobs = 0
        self.progress = Progress("wait", 0, 0)
        """The job's thread writes it."""
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self.changed)

    @property
    def busy(self) -> bool:
        return self._jobs > 0

    def run(self, job: Callable[[Report], T], then: Callable[[Future[T]], object]) -> None:
        round_ = self._round

        def report(progress: Progress) -> None:
            if round_ != self._round:
                raise _Cancelled
            self.progress = progress

        def ended(future: Future[T]) -> None:
            if round_ == self._round:
                self._count(self._jobs - 1, announce=False)
                then(future)
                self.changed.emit()

        if not self._jobs:
            self.progress = Progress("wait", 0, 0)
        self._background.run(lambda: job(report), ended)
        self._count(self._jobs + 1)

    def cancel(self) -> None:
        """The jobs stop at their next file, and nothing more is heard of them."""
        self._round += 1
        self._count(0)

    def close(self) -> None:
        self._round += 1
        self._timer.stop()
        self._background.close(finish=False)

    def _count(self, jobs: int, *, announce: bool = True) -> None:
        self._jobs = jobs
        if jobs:
            self._timer.start()
        else:
            self._timer.stop()
        if announce:
            self.changed.emit()
