"""Tell many stories, in a process for each core, keeping each in a work folder so that a run can be resumed."""

import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
import torch
from tqdm import tqdm

from vistdesk import pipeline
from vistdesk.atomic import write_atomically
from vistdesk.inference.loading import load_models
from vistdesk.inference.protocols import Models
from vistdesk.story.stretch import sentences, stretched
from vistdesk.story.value import Story

Job, Result = TypeVar("Job"), TypeVar("Result")
_PROCESSES = 2


def each(task: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    threads = max(torch.get_num_threads() // _PROCESSES, 1)
    with ProcessPoolExecutor(
        _PROCESSES, multiprocessing.get_context("spawn"), torch.set_num_threads, (threads,)
    ) as pool:
        return list(tqdm(pool.map(task, jobs), total=len(jobs)))


def told(draft: Story, work: Path, name: str) -> Story:
    """`work` also holds the display copies."""
    path = work / f"{name}.json"
    if not path.exists():
        story, _ = pipeline.run(pipeline.update(draft, models(), work), lambda progress: None)
        write_atomically(path, msgspec.json.encode(story))
    return msgspec.json.decode(path.read_bytes(), type=Story)


def text_of(story: Story, length: int) -> str:
    return " ".join(sentence.text for sentence in sentences(stretched(story, length)))


@cache
def models() -> Models:
    return load_models("auto", lambda progress: None)
