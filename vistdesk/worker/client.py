"""The window's side of the worker. No call waits for a model."""

import multiprocessing
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from vistdesk.story.value import Story
from vistdesk.worker.messages import Answer, Failed, Job, Working
from vistdesk.worker.process import serve

REAL_MODELS = "vistdesk.inference.loading:load_models"
"""Given by name, so that only the worker imports it."""


class Worker:
    """Starts its process with the first job, and again after it dies."""

    def __init__(self, loader: str = REAL_MODELS) -> None:
        self._loader = loader
        self._running: tuple[BaseProcess, Connection] | None = None
        self._revision = 0
        self.busy = False

    @property
    def pid(self) -> int | None:
        return self._running[0].pid if self._running else None

    def submit(self, story: Story, copies: Path) -> None:
        if not (self._running and self._running[0].is_alive()):
            self.close()
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=serve, args=(theirs, self._loader), name="vistdesk-worker", daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
        self._revision += 1
        self.busy = True
        self._send(Job(self._revision, story, copies))

    def cancel(self) -> None:
        """Drop the job in hand. The models stay loaded, and its late answers are ignored."""
        self.busy = False
        self._send(None)

    def poll(self) -> list[Answer]:
        """The answers to the job in hand that have arrived."""
        answers: list[Answer] = []
        try:
            while self.busy and self._running and self._running[1].poll():
                answer: Answer = self._running[1].recv()
                if answer.revision == self._revision:
                    answers.append(answer)
                    self.busy = isinstance(answer, Working)
        except (EOFError, OSError):
            self.close()
            message = "The story maker stopped unexpectedly, perhaps for lack of memory. Nothing is lost: try again."
            answers.append(Failed(self._revision, message))
        return answers

    def close(self) -> None:
        self.busy = False
        if self._running:
            process, connection = self._running
            self._running = None
            process.kill()
            process.join()
            connection.close()

    def _send(self, job: Job | None) -> None:
        if self._running:
            with suppress(OSError):  # poll reports a dead worker
                self._running[1].send(job)
