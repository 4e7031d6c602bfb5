"""Tell many stories, in two processes, keeping each in a work folder so that a run can be resumed."""

import multiprocessing
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar, cast

import msgspec
import torch

from benchmarks.quality.lockstep import Lockstep
from benchmarks.quality.sources import Album, Captioned
from vistdesk import pipeline
from vistdesk.album.gathering import copied, gather
from vistdesk.atomic import write_atomically
from vistdesk.inference.language import BEAMS, AdapterReasoner, AdapterWriter, LanguageModel
from vistdesk.inference.llama import Llama
from vistdesk.inference.loading import load_models
from vistdesk.inference.protocols import Models
from vistdesk.story.stretch import sentences, stretched
from vistdesk.story.value import Settings, Story, new_story
from vistdesk.telling import captioned_story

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


def told(draft: Story, work: Path, name: str, *, write: bool = True, beams: int = BEAMS) -> Story:
    """`work` also holds the display copies."""
    path = work / f"{name}.json"
    if not path.exists():
        language = LanguageModel(cast(Llama, _lockstep()), _language().tokenizer)
        own = replace(models(), reasoner=AdapterReasoner(language), writer=AdapterWriter(language, beams))
        story, _ = pipeline.run(pipeline.update(draft, own, work, write=write), lambda progress: None)
        write_atomically(path, msgspec.json.encode(story))
        print("Told", name, file=sys.stderr)
    return msgspec.json.decode(path.read_bytes(), type=Story)


def seen_album(album: Album, work: Path) -> Story:
    """Planned and not written, as the start of any telling."""
    draft = new_story(copied(gather(album.photos), work).photos, title="Untitled")
    return told(draft, work, f"{album.name}-seen", write=False)


def seen_sequence(sequence: Captioned, work: Path) -> Story:
    captions = {f"caption {i}": caption for i, caption in enumerate(sequence.captions)}
    draft = captioned_story(captions, work, Settings(), title="Untitled")
    return told(draft, work, f"vist-{sequence.name}-seen", write=False)


def text_of(story: Story, length: int) -> str:
    return " ".join(sentence.text for sentence in sentences(stretched(story, length)))


@cache
def models() -> Models:
    return load_models("auto", lambda progress: None)


def _language() -> LanguageModel:
    return cast(AdapterWriter, models().writer).language


@cache
def _lockstep() -> Lockstep:
    return Lockstep(_language().model)
