"""Give each gap its rival ideas, choose one, and put the bridges in order."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from vistdesk.method.bridge.knowledge import JOINT, Knowledge, Shown
from vistdesk.method.bridge.scoring import Scorer, TermModel, terms_in
from vistdesk.method.write.beats import Gap
from vistdesk.story.value import Bridge, Rival, Source, Story, Text
from vistdesk.text.tact import is_festive
from vistdesk.text.words import naming_stems

_LINKS = 4
"""The most rivals that the knowledge graph brings to a gap."""
_LATER = 4
"""How many photos after a gap a link may reach."""


def planned_bridges(
    story: Story, gaps: Sequence[Gap], stale: Collection[int], knowledge: Knowledge, model: TermModel
) -> list[Bridge]:
    """One for each gap, with its old sentence or none. Only those numbered in `stale` change their idea."""
    scorer, shown = scorer_of(story, model), shown_in(story)
    bridges = []
    for i, gap in enumerate(gaps):
        bridge = gap.moment.bridge or Bridge(gap.to, "", Text(), 0.0)
        if i in stale or bridge.to == gap.to:
            sources = _candidates(gap, knowledge, shown[: i + 1 + _LATER], i)
            if kept := bridge.chosen or ("" if i in stale else bridge.idea):
                sources.setdefault(kept, _source_of(bridge, kept))
            if i in stale or sources != {rival.idea: rival.source for rival in bridge.rivals}:
                rivals = [
                    Rival(idea, source, round(scorer.around(i, {i: idea}), 1)) for idea, source in sources.items()
                ]
                bridge = replace(bridge, to=gap.to, rivals=tuple(sorted(rivals, key=lambda rival: rival.perplexity)))
        bridges.append(bridge)
    taken = {bridge.chosen if i in stale else bridge.idea for i, bridge in enumerate(bridges)}
    for i in sorted(stale, reverse=True):  # a link to a later photo belongs first to the gap before that photo
        allowed = [rival.idea for rival in bridges[i].rivals if not gaps[i].pinned or rival.idea in gaps[i].ideas]
        bridges[i] = replace(bridges[i], idea=bridges[i].chosen or min(allowed, key=taken.__contains__, default=""))
        taken.add(bridges[i].idea)
    new = [i for i, gap in enumerate(gaps) if not gap.moment.bridge or len(stale) == len(gaps)]
    return _in_order(bridges, new, scorer) if new else bridges


def needs_another_idea(bridge: Bridge, shown: Sequence[Shown]) -> bool:
    """Whether the user chose another, or it links a thing that no photo shows any more."""
    if bridge.chosen or bridge.sentence.is_fixed:
        return not bridge.sentence.is_fixed and bridge.chosen != bridge.idea
    things = bridge.idea.split(JOINT)[::2] if _source_of(bridge, bridge.idea) != "commonsense" else []
    return not all(any(naming_stems(thing) <= photo for photo in shown) for thing in things)


def scorer_of(story: Story, model: TermModel) -> Scorer:
    return Scorer(model, [terms_in(moment.caption.text, *moment.shown_themes) for moment in story.moments])


def shown_in(story: Story) -> list[Shown]:
    return [naming_stems(" ".join([moment.caption.text, *moment.shown_themes])) for moment in story.moments]


def _in_order(bridges: Sequence[Bridge], new: Collection[int], scorer: Scorer) -> list[Bridge]:
    """The `new` take the turns that greedy insertion gives them. The rest keep their order, and so stay in sight."""
    ideas = {i: bridge.idea for i, bridge in enumerate(bridges)}
    older = iter(sorted((i for i in ideas if i not in new), key=lambda i: (bridges[i].turn, -bridges[i].score)))
    order = [i if i in new else next(older) for i in scorer.greedy_order(ideas)]
    turns = {i: (turn, gain) for turn, (i, gain) in enumerate(zip(order, scorer.gains(ideas, order), strict=True), 1)}
    return [replace(bridge, turn=turns[i][0], score=turns[i][1]) for i, bridge in enumerate(bridges)]


def _source_of(bridge: Bridge, idea: str) -> Source:
    return next((rival.source for rival in bridge.rivals if rival.idea == idea), "commonsense")


def _candidates(gap: Gap, knowledge: Knowledge, shown: Sequence[Shown], place: int) -> dict[str, Source]:
    links = [link for link in knowledge.links(shown, place) if not (gap.brief.solemn and is_festive(link.text))]
    found: dict[str, Source] = {idea: "commonsense" for idea in gap.ideas if idea}
    for link in links[:_LINKS]:
        found[link.text] = "user" if link.is_own else "knowledge"
    return found
