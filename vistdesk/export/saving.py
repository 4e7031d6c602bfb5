"""Export a story in the format that a file's extension names."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from vistdesk.export.formats import format_of
from vistdesk.export.job import Exported, Job
from vistdesk.export.output import Output
from vistdesk.export.replacing import check_replaceable
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Report, unreported


def export(job: Job, report: Report = unreported) -> Exported:
    """Write the story at its current length. Older files stay until all the new are whole."""
    check_target(job)
    with _explained(job), _tidy_if_terminated(), Output(job.target.parent, report) as output:
        format_of(job.target).write(job, output)
        for path in output.paths:
            check_replaceable(path)
        output.commit()
    return Exported(job.target, output.paths, output.cautions)


def check_target(job: Job) -> None:
    """Refuse what cannot succeed, before any work is done or any question asked."""
    format_of(job.target)
    with _explained(job):
        if not job.target.parent.is_dir():
            raise VistdeskError(f"{job.target}: there is no folder {job.target.parent}.")
        check_replaceable(job.target)


@contextmanager
def _explained(job: Job) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise VistdeskError(f"{job.target} could not be written: {cause}. Choose another place.") from error
    except MemoryError as error:
        raise VistdeskError(f"{job.target} could not be made: there is not enough memory.") from error


@contextmanager
def _tidy_if_terminated() -> Iterator[None]:
    """Unwind first, and then die of the signal as the process would have. A program's own handlers are left alone."""
    caught: list[int] = []

    def unwind(number: int, frame: object) -> None:
        if not caught:
            caught.append(number)
            raise SystemExit(128 + number)

    fatal = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    on_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in fatal if on_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
        if caught:
            os.kill(os.getpid(), caught[0])
