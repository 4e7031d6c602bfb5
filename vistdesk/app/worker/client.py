"""The window's side of the worker. No call waits for a model, or for the process to start."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from vistdesk.app.requests import Request
from vistdesk.app.worker.messages import Answer, Died, Job, Warned, Working
from vistdesk.inference.chat.lineup import Lineup

REAL_MODELS = "vistdesk.inference.loading:load_models"
"""Given by name, so that only the worker imports it. Its module has `load_image_text` too."""


def _serve(connection: Connection, loader: str, lineup: Lineup, early: bool) -> None:
    """Runs in the new process, which alone needs the pipeline."""
    from vistdesk.app.worker.process import serve

    serve(connection, loader, lineup, early)


class Worker:
    """Starts its process with the first job, if not before, and again after it dies."""

    def __init__(self, loader: str = REAL_MODELS) -> None:
        self._loader = loader
        self._running: tuple[BaseProcess, Connection, ThreadPoolExecutor] | None = None
        self._revision = 0
        self.busy = False
        self.lineup = Lineup()
        """Counts from the next process on."""

    @property
    def pid(self) -> int | None:
        return self._running[0].pid if self._running else None

    def start(self, *, early: bool = False) -> None:
        if not self._running:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            arguments = theirs, self._loader, self.lineup, early
            process = context.Process(target=_serve, args=arguments, name="vistdesk-worker", daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours, ThreadPoolExecutor(1)

    def submit(self, request: Request[Any]) -> None:
        self.start()
        self._revision += 1
        self.busy = True
        self._send(Job(self._revision, request))

    def cancel(self) -> None:
        """Drop the job in hand. The models stay loaded, and its late answers are ignored."""
        if self.busy:
            self.busy = False
            self._send(None)

    def poll(self) -> list[Answer | Warned | Died]:
        """The answers to the job in hand that have arrived, and word of the process's death."""
        answers: list[Answer | Warned | Died] = []
        try:
            while self._running and self._running[1].poll():
                answer: Answer | Warned = self._running[1].recv()
                if isinstance(answer, Warned):
                    answers.append(answer)
                elif self.busy and answer.revision == self._revision:
                    answers.append(answer)
                    self.busy = isinstance(answer, Working)
        except (EOFError, OSError):
            self.close()
            answers.append(Died())
        return answers

    def close(self) -> None:
        self.busy = False
        if self._running:
            process, connection, sender = self._running
            self._running = None
            process.kill()
            sender.shutdown(cancel_futures=True)
            connection.close()

    def _send(self, job: Job | None) -> None:
        """A full pipe would hold the caller up. If sending fails the process is dead, which `poll` reports."""
        if self._running:
            self._running[2].submit(self._running[1].send, job)
