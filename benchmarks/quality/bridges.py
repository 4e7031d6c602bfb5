"""Set the scorer's bridges against those of a random rival for three judges, and count what the albums' gaps get.

The first run writes JUDGES/1 to JUDGES/3. Once each has a verdicts.json, a second gives the figures.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import get_args

from vistdesk.method.bridge.bridging import scorer_of

from benchmarks.quality import measures
from benchmarks.quality.running import each, models, seeded_album, told
from benchmarks.quality.sources import Album, read_albums
from vistdesk.method.bridge.scoring import TermSet, score
from vistdesk.method.plan.weighing import weighed
from vistdesk.story.graph import Weights, heaviest_path
from vistdesk.story.planning import scenes_of
from vistdesk.story.stretch import ranked_bridges, recommended_length
from vistdesk.story.value import Story

_SEEDS = range(3)
_JUDGE = """# Judging bridges blind

Each sheet is a picture of an album's five photos, in order, and a text file with a sentence for each. Between some
sentences stand two rival bridges, A and B. Open nothing but your own sheets, and look at the photos first.

For each pair, choose the bridge that the album's owner would rather keep: true to the photos, making sense between its
neighbours, and worth reading. There are no ties. Write verdicts.json in this folder, by sheet and by the number of the
sentence before the bridge:

    {"01": {"1": "A", "3": "B"}}
"""


class _Dice:
    """Stands in for the term model."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def log_probabilities(self, sets: Sequence[TermSet]) -> Sequence[float]:
        return [-1 - 5 * random.Random(f"{self._seed} {sets}").random()]


def _pairs(work: Path, album: Album) -> list[tuple[Story, Story]]:
    """For each seed, the story and the same with a random idea for each gap."""
    pairs = []
    for seed in _SEEDS:
        story = unbridged = seeded_album(album, work, seed)
        for moment in story.moments:
            unbridged = unbridged.with_moment(replace(moment, bridge=None))
        pairs.append((story, told(unbridged, work, f"{album.name}-{seed}-random-bridges", terms=_Dice(seed))))
    return pairs


def _sheet(story: Story, other: Story, rng: random.Random) -> tuple[str, dict[str, str]]:
    """Its text, and the letter of the scorer's bridge in each gap where the two differ."""
    lines, key = [], {}
    for n, (moment, rival) in enumerate(zip(story.moments, other.moments, strict=True), 1):
        lines.append(f"{n}. {moment.sentence.text}")
        ours, theirs = moment.bridge, rival.bridge
        if ours and theirs and ours.idea != theirs.idea and ours.sentence.text != theirs.sentence.text:
            letters = rng.sample("AB", 2)
            lines += sorted(f"    {k}: {b.sentence.text}" for k, b in zip(letters, (ours, theirs), strict=True))
            key[str(n)] = letters[0]
    return "\n".join(lines) + "\n", key


def _length_by_score(story: Story) -> int:
    """By the paper's score as it stands, with the bridges inserted in our order."""
    scorer, terms = scorer_of(story, models().terms), models().terms
    ideas = [(i, bridge.idea) for i in ranked_bridges(story) if (bridge := story.moments[i].bridge)]
    scores = [score(terms.log_probabilities(scorer.sequence(1, dict(ideas[:k])))) for k in range(len(ideas) + 1)]
    return len(story.moments) + scores.index(min(scores))


def _describe(stories: Sequence[Story]) -> None:
    bridges = [moment.bridge for story in stories for moment in story.moments if moment.bridge]
    sources = [{rival.idea: rival.source for rival in bridge.rivals} for bridge in bridges]
    linked = sum("knowledge" in each.values() for each in sources)
    taken = sum(each.get(bridge.idea) == "knowledge" for each, bridge in zip(sources, bridges, strict=True))
    print(f"Of {len(bridges)} gaps, {linked} have a knowledge-graph candidate, and {taken} take it")
    for name, rule in (("perplexity", recommended_length), ("the paper's score", _length_by_score)):
        lengths = [rule(story) for story in stories]
        print(f"Recommended length by {name}: mean {fmean(lengths):.2f}, {dict(sorted(Counter(lengths).items()))}")
    scenes, loaded = [scenes_of(story.chapters[0]) for story in stories], models()
    paths = {
        w: [heaviest_path(weighed(s, w, loaded.embedder, loaded.layers)) for s in scenes] for w in get_args(Weights)
    }
    for first, second in combinations(paths, 2):
        changes = [len(set(a) - set(b)) for a, b in zip(paths[first], paths[second], strict=True)]
        print(f"{first} and {second}: other paths in {sum(map(bool, changes))} albums, by {fmean(changes):.1f} phrases")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("albums", type=Path)
    parser.add_argument("work", type=Path, help="a folder for the stories, which `sheets` can share")
    parser.add_argument("judges", type=Path, help="a folder for the sheets")
    parser.add_argument("--final", action="store_true", help="also use the albums that were set aside")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    albums = [album for album in read_albums(args.albums) if args.final or not album.set_aside]
    pairs, won = each(partial(_pairs, args.work), albums), []
    for seed in _SEEDS:
        folder = args.judges / str(seed + 1)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "JUDGE.md").write_text(_JUDGE, encoding="utf-8")
        verdicts = json.loads(path.read_bytes()) if (path := folder / "verdicts.json").exists() else None
        for a, album in enumerate(albums):
            text, key = _sheet(*pairs[a][seed], random.Random(f"{album.name} {seed}"))
            if key:
                album.contact_sheet().save(folder / f"{a + 1:02}.jpg", quality=88)
                (folder / f"{a + 1:02}.txt").write_text(text, encoding="utf-8")
            won += [verdicts[f"{a + 1:02}"][gap] == letter for gap, letter in key.items() if verdicts]
    _describe([by_seed[0][0] for by_seed in pairs])
    if won:
        print(f"The scorer's bridge won {sum(won)} of {len(won)} pairs: {measures.interval([*map(float, won)])}")


if __name__ == "__main__":
    main()
