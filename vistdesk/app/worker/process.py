"""The worker's side: run the newest job, and keep the models between jobs."""

import logging
import os
import pkgutil
import signal
import threading
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue

from vistdesk.app.engine import Engine
from vistdesk.app.worker.messages import Failed, Finished, Job, Warned, Working
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.hub import cache
from vistdesk.inference.hub.catalog import BASE_MODELS
from vistdesk.system.errors import VistdeskError
from vistdesk.system.logs import log_file, start_log
from vistdesk.system.progress import Progress

log = logging.getLogger(__name__)


class _Superseded(BaseException):
    """Not an Exception, so that it passes through the libraries that report progress."""


def serve(connection: Connection, loader: str, lineup: Lineup, early: bool) -> None:
    """Answer jobs until the window goes away. None in place of a job cancels the one in hand.

    `early` loads our own models before any job comes, if that needs no download.
    """
    start_log("worker")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the window too, which decides
    inbox: SimpleQueue[Job | None] = SimpleQueue()
    threading.Thread(target=_receive, args=(connection, inbox), daemon=True).start()

    def interrupt() -> None:
        if not inbox.empty():
            raise _Superseded

    def report(job: Job, progress: Progress) -> None:
        interrupt()
        connection.send(Working(job.revision, progress, engine.device))

    load, load_image_text = map(pkgutil.resolve_name, (loader, f"{loader.partition(':')[0]}:load_image_text"))
    engine = Engine(lineup, load, lambda text: connection.send(Warned(text)), interrupt, load_image_text)
    if early and lineup == Lineup(lineup.device) and all(map(cache.find, BASE_MODELS)):
        with suppress(Exception):  # the first job will try again, and say why
            engine.load(lambda progress: None)
    while True:
        if (job := inbox.get()) is None:
            continue
        try:
            interrupt()
            result = job.request.run(engine, partial(report, job))
            connection.send(Finished(job.revision, result, engine.device))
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
