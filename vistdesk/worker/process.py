"""The worker's side: run the newest job, and keep the models between jobs."""

import logging
import os
import pkgutil
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue

from vistdesk import pipeline
from vistdesk.errors import VistdeskError
from vistdesk.inference.protocols import Models
from vistdesk.logs import log_file, start_log
from vistdesk.progress import Progress
from vistdesk.worker.messages import Failed, Finished, Job, Working

log = logging.getLogger(__name__)


class _Superseded(BaseException):
    """Not an Exception, so that it passes through the libraries that report progress."""


def serve(connection: Connection, loader: str, device: str) -> None:
    """Answer jobs until the window goes away. None in place of a job cancels the one in hand."""
    start_log("worker")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the window too, which decides
    inbox: SimpleQueue[Job | None] = SimpleQueue()
    threading.Thread(target=_receive, args=(connection, inbox), daemon=True).start()
    models: Models | None = None

    def interrupt() -> None:
        if not inbox.empty():
            raise _Superseded

    def report(job: Job, progress: Progress) -> None:
        interrupt()
        connection.send(Working(job.revision, progress, models.device if models else ""))

    load: Callable[..., Models] = pkgutil.resolve_name(loader)
    while True:
        if (job := inbox.get()) is None:
            continue
        try:
            interrupt()
            models = models or load(device, partial(report, job), interrupt)
            steps = pipeline.update(job.story, models, job.copies, write=job.write)
            connection.send(Finished(job.revision, pipeline.run(steps, partial(report, job))[0], models.device))
        except _Superseded:
            continue
        except VistdeskError as error:
            connection.send(Failed(job.revision, str(error)))
        except Exception as error:
            log.exception("unexpected error")
            connection.send(Failed(job.revision, repr(error), log_file("worker")))


def _receive(connection: Connection, inbox: SimpleQueue[Job | None]) -> None:
    with suppress(EOFError, OSError):
        while True:
            inbox.put(connection.recv())
    os._exit(0)  # the window has gone, and the main thread may be deep in a model
