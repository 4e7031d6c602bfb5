"""Sum up the judges' verdicts on the sheets."""

import argparse
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.quality.measures import non_repetition

MARKS = ("untrue", "senseless", "caption", "filler")


@dataclass(frozen=True)
class Judged:
    """One story on one sheet."""

    rank: int
    sentences: list[str]
    marks: dict[int, str]
    """By the sentence's number."""


Sheet = Mapping[str, Judged]
"""By writer."""


def unblinded(sheet: Mapping[str, Any], verdict: Mapping[str, Any]) -> Sheet:
    if sorted(verdict["ranking"]) != sorted(sheet["stories"]):
        raise ValueError(f"Judge {sheet['judge']} did not rank each story of sheet {sheet['sheet']} once.")
    return {
        writer: Judged(
            verdict["ranking"].index(letter) + 1,
            sheet["stories"][letter],
            {int(at[1:]): mark for mark in reversed(MARKS) for at in verdict[mark] if at[0] == letter},
        )
        for writer, letter in sheet["letters"].items()
    }


def share_marked(stories: Sequence[Judged], marks: Sequence[str] = MARKS) -> float:
    marked = sum(mark in marks for story in stories for mark in story.marks.values())
    return marked / sum(len(story.sentences) for story in stories)


def wins(sheets: Sequence[Sheet], writer: str, rival: str) -> float | None:
    """The share of their common sheets on which the writer ranks higher. A tie counts half."""
    pairs = [(sheet[writer].rank, sheet[rival].rank) for sheet in sheets if {writer, rival} <= sheet.keys()]
    return fmean((own < other) + (own == other) / 2 for own, other in pairs) if pairs and writer != rival else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("judges", type=Path)
    parser.add_argument("--marked", metavar="WRITER", help="also list this writer's sentences that were marked")
    args = parser.parse_args()
    sheets = [
        unblinded(sheet, json.loads((args.judges / sheet["judge"] / "verdicts.json").read_bytes())[sheet["sheet"]])
        for sheet in json.loads((args.work / "key.json").read_bytes())
    ]
    for story in (sheet[args.marked] for sheet in sheets if args.marked in sheet):
        print(*(f"{mark}: {story.sentences[n - 1]}\n" for n, mark in story.marks.items()), sep="", end="")
    writers = sorted({writer for sheet in sheets for writer in sheet})
    print("| Writer | Sheets | NR | Kept |", *(f"{name} |" for name in (*MARKS, *(f"Above {w}" for w in writers))))
    for writer in writers:
        stories = [sheet[writer] for sheet in sheets if writer in sheet]
        shares = [1 - share_marked(stories), *(share_marked(stories, [mark]) for mark in MARKS)]
        figures = [*shares, *(wins(sheets, writer, rival) for rival in writers)]
        cells = f"| {writer} | {len(stories)} | {fmean(non_repetition(story.sentences) for story in stories):.2f} |"
        print(cells, *("|" if share is None else f"{share:.0%} |" for share in figures))


if __name__ == "__main__":
    main()
