"""Tell VIST test sequences by each weighting, by SCO-VIST's three ablations and along a random path, and compare."""

import argparse
import random
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import get_args

import torch

from benchmarks.quality import measures
from benchmarks.quality.running import advanced, each, models, seen_sequence, told
from benchmarks.quality.sources import Captioned, read_sequences
from models.training.corpus import MODELS
from models.training.plain_corpus import read_plain
from models.training.reader import Reader
from vistdesk.method.plan.weighing import first_weighed, matrices_of
from vistdesk.method.write.small import BEAMS
from vistdesk.story.graph import Weights, connect
from vistdesk.story.planning import routed, scenes_of
from vistdesk.story.value import Commonsense, Story
from vistdesk.text.words import expresses

_CONTROL = "random path"
_WRITTEN = (*get_args(Weights), "captions alone", _CONTROL)
_COLUMNS = ("NR", "Coherence", "Grounding", "Sum", "Like a person's", "Path like a person's", "Path told")


def _draft(seen: Story, variant: str, work: Path) -> Story:
    for weights in get_args(Weights):
        if variant == weights:
            return replace(seen, weights=weights)
    if variant == _CONTROL:
        planned = advanced(seen, work, "write")
        (chapter,), rng = planned.chapters, random.Random(seen.moments[0].photo.id)
        graph = connect(scenes_of(chapter), lambda pairs: [rng.random() for _ in pairs])
        return planned.with_chapter(0, routed(chapter, graph, chapter.graph.basis))
    for moment in seen.moments:
        seen = seen.with_moment(replace(moment, commonsense=Commonsense(basis=moment.commonsense.basis)))
    return seen


def _stories(work: Path, beams: int, sequence: Captioned) -> dict[str, Story]:
    seen, stories = seen_sequence(sequence, work), {}
    for variant in _WRITTEN:
        name = f"vist-{sequence.name}-{variant}-{beams}"
        stories[variant] = told(_draft(seen, variant, work), work, name, "bridge", beams=beams)
    return stories


def _from_embeddings(story: Story, reader: Reader) -> list[str]:
    graph = first_weighed(scenes_of(story.chapters[0]), story.weights, models().embedder)
    vectors = models().layers.learnt(story.weights, *matrices_of(graph, models().embedder))
    return reader.tell(torch.from_numpy(vectors[[node.kind == "caption" for node in graph.nodes]]))


def _measured(sentences: list[str], sequence: Captioned, story: Story | None = None) -> list[float]:
    """One for each column. Without a story, or a path with phrases on it, the last two are left out."""
    embedder, evened = models().embedder, measures.evened(" ".join(sentences))
    person = measures.evened(sequence.stories["People"])
    parts = [
        measures.non_repetition(evened),
        measures.coherence(embedder, evened),
        measures.grounding(embedder, evened, sequence.other_captions),
    ]
    row = [*parts, sum(parts), measures.grounding(embedder, evened, person)]
    path = [
        (phrase, moment.sentence.text)
        for chapter in (story.chapters if story else ())
        for moment in chapter.moments
        for phrase in (chapter.graph.chosen(moment.photo.id, "before"), chapter.graph.chosen(moment.photo.id, "after"))
        if phrase
    ]
    if path:
        row += [measures.grounding(embedder, [p for p, _ in path], person), fmean(expresses(*pair) for pair in path)]
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="the folder of vist_test_stories and vist_system_outputs (.jsonl.gz)")
    parser.add_argument("work", type=Path, help="a folder for the stories. Empty it when the product changes")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--beams", type=int, default=BEAMS, help="fewer take less time")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    sequences = read_sequences(args.text)[: args.count]
    trials = list(zip(sequences, each(partial(_stories, args.work, args.beams), sequences), strict=True))
    table = {
        variant: [_measured([m.sentence.text for m in s[variant].moments], q, s[variant]) for q, s in trials]
        for variant in _WRITTEN
    }
    reader = Reader(models().embedder.embed([""]).shape[1], (p.sentence for s in read_plain() for p in s.photos))
    reader.load(MODELS / "graph")
    for weights in ("learned-cosine", "learned-pmi"):
        table[f"embeddings of {weights}"] = [_measured(_from_embeddings(s[weights], reader), q) for q, s in trials]
    table[_CONTROL] = control = table.pop(_CONTROL)
    print(f"{len(sequences)} sequences; ± is a 95% interval")
    print("| |", *(f"{column} |" for column in (*_COLUMNS, "Sum less the random path's")))
    print("|---" * (len(_COLUMNS) + 2) + "|")
    for variant, rows in table.items():
        cells = [measures.interval(column) for column in zip(*rows, strict=False)]
        place = _COLUMNS.index("Sum")
        lead = measures.interval([row[place] - other[place] for row, other in zip(rows, control, strict=True)], "+")
        print(f"| {variant} |", *(f"{cell} |" for cell in (*cells, *[""] * (len(_COLUMNS) - len(cells)), lead)))


if __name__ == "__main__":
    main()
