"""Tell many stories, in two processes, keeping each in a work folder so that a run can be resumed."""

import multiprocessing
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
import torch

from benchmarks.quality.lockstep import Lockstep
from benchmarks.quality.sources import Captioned
from vistdesk.app.begin import StoryOptions, begin_from_captions
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_models
from vistdesk.inference.models.language import AdapterWriter
from vistdesk.inference.runtime.llama import Llama
from vistdesk.method import pipeline
from vistdesk.method.protocols import Models
from vistdesk.method.write.small import BEAMS, SmallWriter
from vistdesk.story.graph import DEFAULT_WEIGHTS
from vistdesk.story.stretch import sentences, stretched
from vistdesk.story.value import Story
from vistdesk.system.atomic import write_atomically
from vistdesk.system.progress import Stage

Job = TypeVar("Job")
Result = TypeVar("Result")
_PROCESSES = 2
_AT_ONCE = 8


def each(task: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    threads = max(torch.get_num_threads() // _PROCESSES, 1)
    with ProcessPoolExecutor(
        _PROCESSES, multiprocessing.get_context("spawn"), torch.set_num_threads, (threads,)
    ) as pool:
        shares = list(pool.map(partial(_share, task), [jobs[i::_PROCESSES] for i in range(_PROCESSES)]))
    return [shares[i % _PROCESSES][i // _PROCESSES] for i in range(len(jobs))]


def _share(task: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    return _lockstep().map(task, jobs, _AT_ONCE)


def told(draft: Story, work: Path, name: str, until: Stage | None = None, **changes: Any) -> Story:
    """As `advanced`, but only once for each name."""
    path = work / f"{name}.json"
    if not path.exists():
        write_atomically(path, msgspec.json.encode(advanced(draft, work, until, **changes)))
        print("Told", name, file=sys.stderr)
    return msgspec.json.decode(path.read_bytes(), type=Story)


def advanced(draft: Story, work: Path, until: Stage | None = None, beams: int = BEAMS, **other_models: Any) -> Story:
    """The story up to the start of a stage, or to its end. `work` also holds the display copies."""
    writer = SmallWriter(_language().on(cast(Llama, _lockstep())), models().embedder, beams)
    own = replace(models(), writer=writer, **other_models)
    steps = pipeline.update(draft, own, work)
    try:
        while (progress := next(steps)).stage != until:
            pass
    except StopIteration as end:
        return cast(Story, end.value)
    return progress.story or draft


def seen_sequence(sequence: Captioned, work: Path) -> Story:
    captions = {f"caption {i}": caption for i, caption in enumerate(sequence.captions)}
    draft = begin_from_captions(captions, work, StoryOptions(title="Untitled"))
    return replace(told(draft, work, f"vist-{sequence.name}-seen", "write"), weights=DEFAULT_WEIGHTS)


def text_of(story: Story, length: int) -> str:
    return " ".join(sentence.text for sentence in sentences(stretched(story, length)))


@cache
def models() -> Models:
    return load_models(Lineup(), lambda progress: None)


def _language() -> AdapterWriter:
    return cast(AdapterWriter, cast(SmallWriter, models().writer).model)


@cache
def _lockstep() -> Lockstep:
    return Lockstep(_language().model)
