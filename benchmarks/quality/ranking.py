"""Sum up the judges' verdicts on the sheets."""

import argparse
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

MARKS = ("untrue", "caption", "broken")


@dataclass(frozen=True)
class Judged:
    """One story on one sheet."""

    rank: int
    sentences: list[str]
    marked: dict[str, list[str]]


def unblinded(sheet: Mapping[str, Any], verdict: Mapping[str, Any]) -> dict[str, Judged]:
    """By writer."""
    if sorted(verdict["ranking"]) != sorted(sheet["stories"]):
        raise ValueError(f"Judge {sheet['judge']} did not rank each story of sheet {sheet['sheet']} once.")
    return {
        writer: Judged(
            verdict["ranking"].index(letter) + 1,
            story,
            {mark: [story[int(at[1:]) - 1] for at in sorted(set(verdict[mark])) if at[0] == letter] for mark in MARKS},
        )
        for writer, (letter, story) in zip(sheet["writers"], sheet["stories"].items(), strict=True)
    }


def share_marked(stories: Sequence[Judged], mark: str) -> float:
    return sum(len(story.marked[mark]) for story in stories) / sum(len(story.sentences) for story in stories)


def wins(sheets: Sequence[Mapping[str, Judged]], rival: str) -> float:
    return fmean(sheet["ours"].rank < sheet[rival].rank for sheet in sheets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("judges", type=Path)
    parser.add_argument("--marked", action="store_true", help="also list our sentences that were marked")
    args = parser.parse_args()
    groups: dict[str, list[dict[str, Judged]]] = defaultdict(list)
    by_album: dict[str, list[dict[str, Judged]]] = defaultdict(list)
    for sheet in json.loads((args.work / "key.json").read_bytes()):
        verdicts = json.loads((args.judges / sheet["judge"] / "verdicts.json").read_bytes())
        judged = unblinded(sheet, verdicts[sheet["sheet"]])
        groups[sheet["form"]].append(judged)
        groups[f"{sheet['form']}, set aside"] += [judged] if sheet["set_aside"] else []
        by_album[sheet["album"]] += [judged] if sheet["form"] == "left out" else []
        for mark, sentences in judged["ours"].marked.items() if args.marked else ():
            print(*(f"{sheet['album']}, {sheet['form']}, {mark}: {s}\n" for s in sentences), sep="", end="")
    rivals = sorted(set(groups["five"][0]) - {"ours"}, key=str.lower)
    print("| Ours | Sheets | Mean rank |", *(f"Above {rival} |" for rival in rivals), *(f"{mark} |" for mark in MARKS))
    for name, sheets in sorted((name, sheets) for name, sheets in groups.items() if sheets):
        ours = [sheet["ours"] for sheet in sheets]
        shares = [f"{wins(sheets, r):.0%} |" for r in rivals] + [f"{share_marked(ours, m):.1%} |" for m in MARKS]
        print(f"| {name} | {len(sheets)} | {fmean(story.rank for story in ours):.2f} |", *shares)
    for rival in rivals:
        stories = [sheet[rival] for sheet in groups["five"]]
        print(f"{rival}: mean rank {fmean(s.rank for s in stories):.2f}, {share_marked(stories, 'untrue'):.1%} untrue")
    ahead = sum(wins(sheets, "AREL") > 0.5 for sheets in by_album.values())
    print(f"With photos left out, ours is above AREL's for most seeds on {ahead} of {len(by_album)} albums.")


if __name__ == "__main__":
    main()
