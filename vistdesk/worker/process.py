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


def serve(connection: Connection, loader: str) -> None:
    """Answer jobs until the window goes away. None in place of a job cancels the one in hand."""
    start_log("worker")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the window too, which decides
    inbox: SimpleQueue[Job | None] = SimpleQueue()
    threading.Thread(target=_receive, args=(connection, inbox), daemon=True).start()

    def report(job: Job, progress: Progress) -> None:
        if not inbox.empty():
            raise _Superseded
        connection.send(Working(job.revision, progress))

    load: Callable[[str, Callable[[Progress], object]], Models] = pkgutil.resolve_name(loader)
    models = None
    while True:
        if (job := inbox.get()) is None:
            continue
        try:
            models = models or load("auto", partial(report, job))
            story, _ = pipeline.run(pipeline.update(job.story, models, job.copies), partial(report, job))
            connection.send(Finished(job.revision, story, models.device))
        except _Superseded:
            continue
        except VistdeskError as error:
            connection.send(Failed(job.revision, str(error)))
        except Exception as error:
            log.exception("unexpected error")
            message = f"The story could not be made ({error!r}). The details are in {log_file('worker')}."
            connection.send(Failed(job.revision, message))


def _receive(connection: Connection, inbox: SimpleQueue[Job | None]) -> None:
    with suppress(EOFError, OSError):
        while True:
            inbox.put(connection.recv())
    os._exit(0)  # the window has gone, and the main thread may be deep in a model
