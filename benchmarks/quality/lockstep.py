"""Let several tellings share each pass through the language model, which reads its weights once for them all."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Condition
from typing import Any, TypeVar

import torch

from vistdesk.inference.runtime.decoding import served
from vistdesk.inference.runtime.llama import Llama, Pass

Job = TypeVar("Job")
Result = TypeVar("Result")


class Lockstep:
    """Stands in for a Llama. The tellings take turns, and the model runs when all of them are waiting for it."""

    def __init__(self, model: Llama) -> None:
        self._model, self.device, self.embed = model, model.device, model.embed
        self._turn, self._unfinished, self._at_once = Condition(), 0, 0
        self._asked: list[tuple[Any, list[Any]]] = []

    def map(self, task: Callable[[Job], Result], jobs: Sequence[Job], at_once: int) -> list[Result]:
        self._unfinished, self._at_once = len(jobs), at_once

        def in_turn(job: Job) -> Result:
            with self._turn:
                try:
                    return task(job)
                finally:
                    self._unfinished -= 1
                    self._turn.notify_all()

        with ThreadPoolExecutor(at_once) as threads:
            return list(threads.map(in_turn, jobs))

    def run(self, passes: Sequence[Pass]) -> list[torch.Tensor]:
        return [self._answer(one) for one in passes]

    def logits(self, states: torch.Tensor) -> torch.Tensor:
        return self._answer(states)

    def _answer(self, question: Pass | torch.Tensor) -> torch.Tensor:
        answer: list[torch.Tensor] = []
        self._asked.append((question, answer))
        self._turn.notify_all()
        while not answer:
            if len(self._asked) < min(self._unfinished, self._at_once):
                self._turn.wait()
                continue
            for i, result in served(self._model, dict(enumerate(one for one, _ in self._asked))).items():
                self._asked[i][1].append(result)
            self._asked = [asked for asked in self._asked if not asked[1]]
            self._turn.notify_all()
        return answer[0]
