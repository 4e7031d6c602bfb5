"""Tell VIST test sequences from their captions, and measure the stories beside people's and published systems'."""

import argparse
from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks.quality import measures
from benchmarks.quality.running import each, models, seen_sequence, text_of, told
from benchmarks.quality.sources import Captioned, read_sequences


def _stories(work: Path, sequence: Captioned) -> dict[str, str]:
    story = told(seen_sequence(sequence, work), work, f"vist-{sequence.name}")
    return {f"vistdesk, {length}": text_of(story, length) for length in (5, 9)} | sequence.stories


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="the folder of vist_test_stories and vist_system_outputs (.jsonl.gz)")
    parser.add_argument("work", type=Path, help="a folder for the stories. Empty it when the product changes")
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    sequences = read_sequences(args.text)[: args.count]
    rows = each(partial(_stories, args.work), sequences)
    systems = {system: [measures.evened(row[system]) for row in rows] for system in rows[0]}
    budget = min(sum(max(len(measures.words(s)) - 2, 0) for story in all_ for s in story) for all_ in systems.values())
    embedder = models().embedder
    print(f"{len(sequences)} sequences; distinct among the first {budget} n-grams; ± is a 95% interval")
    print("| | NR | Coherence | Grounding | Distinct 1, 2, 3 | Words a sentence |\n|---|---|---|---|---|---|")
    for system, stories in systems.items():
        repetition = [measures.non_repetition(story) for story in stories]
        grounded = (measures.grounding(embedder, s, q.other_captions) for s, q in zip(stories, sequences, strict=True))
        cells = [
            system,
            measures.interval(repetition),
            f"{fmean(measures.coherence(embedder, story) for story in stories):.2f}",
            f"{fmean(grounded):.2f}",
            ", ".join(f"{measures.distinct(stories, n, budget):.2f}" for n in (1, 2, 3)),
            f"{fmean(len(measures.words(sentence)) for story in stories for sentence in story):.1f}",
        ]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
