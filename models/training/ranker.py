"""Fit the ranker: ridge regression from the writer's reading of each graded draft to its grade."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from models.training import recipes
from models.training.drafts import Graded, graded_stories, load_writer
from vistdesk.method.write.prompts import answer
from vistdesk.method.write.ranker import FILE
from vistdesk.text.meaning import Vectors

_KEPT = 2
"""The lowest grade of a sentence that its owner would keep."""


def fitted(drafts: Sequence[Graded], readings: Vectors) -> Vectors:
    """The weights, and last the bias."""
    grades, spread = np.array([draft.grade for draft in drafts], np.float32), readings.std(0) + 1e-6
    rows = (readings - readings.mean(0)) / spread
    dual = np.linalg.solve(rows @ rows.T + recipes.RANKER_RIDGE * np.eye(len(rows)), grades - grades.mean())
    weights = dual @ rows / spread
    return np.append(weights, grades.mean() - readings.mean(0) @ weights).astype(np.float32)


def figures(stories: Sequence[Sequence[Graded]], readings: Vectors) -> dict[str, object]:
    """Each story's drafts are ranked by a probe that has not seen that story."""
    drafts = [draft for story in stories for draft in story]
    folds = np.array([number % recipes.RANKER_FOLDS for number, story in enumerate(stories) for _ in story])
    scores = np.zeros(len(drafts))
    for fold in set(folds):
        weights = fitted([d for d, other in zip(drafts, folds, strict=True) if other != fold], readings[folds != fold])
        scores[folds == fold] = readings[folds == fold] @ weights[:-1]
    groups = [rivals for rivals in _rivals(drafts) if len(rivals) > 1]

    def kept(choose: Callable[[list[int]], list[int]]) -> str:
        return f"{fmean(fmean(drafts[i].grade >= _KEPT for i in choose(rivals)) for rivals in groups):.0%}"

    return {
        "stories": len(stories),
        "graded_drafts": len(drafts),
        "worth_keeping": {
            "the greedy draft": kept(lambda rivals: rivals[:1]),
            "any draft": kept(lambda rivals: rivals),
            "the ranker's choice": kept(lambda rivals: [max(rivals, key=scores.__getitem__)]),
            "the grader's choice": kept(lambda rivals: [max(rivals, key=lambda i: drafts[i].grade)]),
        },
    }


def _rivals(drafts: Sequence[Graded]) -> list[list[int]]:
    groups = defaultdict(list)
    for i, draft in enumerate(drafts):
        groups[draft.prompt].append(i)
    return list(groups.values())


def fit(out: Path, read: Callable[[Sequence[Graded]], Sequence[Vectors]]) -> dict[str, object]:
    stories = graded_stories()
    readings = np.stack([reading for story in stories for reading in read(story)]).astype(np.float32)
    np.save(out / FILE, fitted([draft for story in stories for draft in story], readings))
    return figures(stories, readings)


def main(out: Path) -> dict[str, object]:
    writer = load_writer()
    return fit(out, lambda story: writer.readings([(draft.prompt, answer(draft.text)) for draft in story]))
