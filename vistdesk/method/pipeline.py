"""Bring a Story up to date: make whatever is missing or stale, and nothing else."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from vistdesk.method.bridge.knowledge import Triple
from vistdesk.method.bridge.stage import bridge
from vistdesk.method.plan.stage import infer, plan
from vistdesk.method.protocols import Models
from vistdesk.method.see.stage import see
from vistdesk.method.steps import Steps
from vistdesk.method.write.stage import tell
from vistdesk.method.write.titles import entitle
from vistdesk.story.value import Story
from vistdesk.system.progress import Progress, Report


def update(
    story: Story,
    models: Models,
    copies: Path,
    *,
    write: bool = True,
    relations: tuple[Triple, ...] = (),
    drafting: Report | None = None,
) -> Steps:
    """`copies` holds the story's display copies, and `relations` are the user's own.

    Without `write`, stop when the story is planned. `drafting` hears each sentence's words as they come.
    """
    models.writer.forget()
    story = yield from see(story, models, copies)
    story = yield from infer(story, models)
    story = yield from plan(story, models, copies)
    if not write:
        return story
    story = yield from tell(story, models, copies, drafting)
    story = yield from bridge(story, models, copies, relations)
    story = yield from entitle(story, models)
    return replace(story, settled=True)


def run(steps: Steps, report: Callable[[Progress], object]) -> tuple[Story, dict[str, float]]:
    """Take every step, and give the story with the seconds of each stage. `report` cancels by raising."""
    seconds: dict[str, float] = defaultdict(float)
    stage = "see"
    while True:
        started = time.perf_counter()
        try:
            progress = next(steps)
        except StopIteration as end:
            story: Story = end.value
            break
        finally:
            seconds[stage] += time.perf_counter() - started
        stage = progress.stage
        report(progress)
    return story, dict(seconds)
