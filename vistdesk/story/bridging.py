"""Give each gap its rival ideas, choose one, and put the bridges in order."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from vistdesk.story.beats import Gap
from vistdesk.story.knowledge import Knowledge, Shown
from vistdesk.story.scoring import Scorer, TermModel, terms_in
from vistdesk.story.tact import is_festive
from vistdesk.story.value import Bridge, Rival, Source, Story, Text
from vistdesk.story.words import naming_stems

_LINKS = 4
"""The most rivals that the knowledge graph brings to a gap."""
_LATER = 4
"""How many photos after a gap a link may reach."""


def planned_bridges(
    story: Story, gaps: Sequence[Gap], stale: Collection[int], knowledge: Knowledge, model: TermModel
) -> list[Bridge]:
    """One for each gap, with its old sentence or none. Only those numbered in `stale` change their idea.

    They are put in order when a gap is new or all are stale. Otherwise one that is written again keeps its place.
    """
    scorer, shown = scorer_of(story, model), shown_in(story)
    bridges = []
    for i, gap in enumerate(gaps):
        bridge = gap.moment.bridge or Bridge(gap.to, "", Text(), 0.0)
        sources = _candidates(gap, knowledge, shown[: i + 1 + _LATER], i)
        if bridge.to == gap.to:
            if kept := bridge.chosen or ("" if i in stale else bridge.idea):
                sources.setdefault(kept, next((r.source for r in bridge.rivals if r.idea == kept), "commonsense"))
            if i in stale or sources != {rival.idea: rival.source for rival in bridge.rivals}:
                rivals = (
                    Rival(idea, source, round(scorer.around(i, {i: idea}), 1)) for idea, source in sources.items()
                )
                bridge = replace(bridge, rivals=tuple(sorted(rivals, key=lambda rival: rival.perplexity)))
        bridges.append(bridge)
    taken = {bridge.idea for i, bridge in enumerate(bridges) if i not in stale}
    for i in sorted(stale, reverse=True):  # a link to a later photo belongs first to the gap before that photo
        gap, bridge = gaps[i], bridges[i]
        allowed = [rival.idea for rival in bridge.rivals if not gap.pinned or rival.idea in gap.ideas]
        bridges[i] = replace(bridge, to=gap.to, idea=bridge.chosen or min(allowed, key=taken.__contains__, default=""))
        taken.add(bridges[i].idea)
    if len(stale) == len(gaps) or not all(gap.moment.bridge for gap in gaps):
        for turn, (i, gain) in enumerate(scorer.insertions({i: b.idea for i, b in enumerate(bridges)}), 1):
            bridges[i] = replace(bridges[i], turn=turn, score=gain)
    return bridges


def scorer_of(story: Story, model: TermModel) -> Scorer:
    return Scorer(model, [terms_in(moment.caption.text, *moment.shown_themes) for moment in story.moments])


def shown_in(story: Story) -> list[Shown]:
    return [naming_stems(" ".join([moment.caption.text, *moment.shown_themes])) for moment in story.moments]


def _candidates(gap: Gap, knowledge: Knowledge, shown: Sequence[Shown], place: int) -> dict[str, Source]:
    links = [link for link in knowledge.links(shown, place) if not (gap.brief.solemn and is_festive(link.text))]
    found: dict[str, Source] = {idea: "commonsense" for idea in gap.ideas if idea}
    for link in links[:_LINKS]:
        found[link.text] = "user" if link.is_own else "knowledge"
    return found
