"""Give each gap its best matter and a sentence that tells it, and put the bridges in order."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import timedelta
from math import tanh
from pathlib import Path

from vistdesk.method.bridge.knowledge import Knowledge, Triple, knowledge_with
from vistdesk.method.bridge.matter import KINDS, WORTH, links_at, matter_for, things_in
from vistdesk.method.bridge.scoring import Scorer, TermModel, terms_in
from vistdesk.method.protocols import Models
from vistdesk.method.see.stage import read, vectors_of
from vistdesk.method.steps import Steps, fingerprint, manner
from vistdesk.method.write.beats import beats_of, brief_of, told_in
from vistdesk.method.write.prompts import Matter, Shown
from vistdesk.method.write.stage import want_of, written
from vistdesk.story.edits import text_of
from vistdesk.story.evidence import evidence_of
from vistdesk.story.value import Bridge, Moment, Rival, Source, Story, Text
from vistdesk.system.progress import Progress
from vistdesk.text.tact import is_festive
from vistdesk.text.words import JOINT, naming_stems

_SAME_SCENE = 0.8
"""The cosine from which an unpicked photo shows nothing that its neighbours do not."""


def bridge_basis(story: Story, leaving: Moment, arriving: Moment) -> str:
    """The sentences are left out, so that changing one changes no other."""
    sides = [(m.photo.id, m.caption.text, m.note, m.landmark) for m in (leaving, arriving)]
    banned = [idea.text for moment in (leaving, arriving) for idea in moment.steering.banned]
    passed = [photo.id for photo in leaving.companions[-1:]]
    return fingerprint(sides, banned, passed, leaving.aside, manner(story.settings), text_of(leaving, "bridge").draw)


def bridge(story: Story, models: Models, copies: Path, relations: tuple[Triple, ...]) -> Steps:
    moments, knowledge = story.moments, knowledge_with(relations)
    if (last := moments[-1]).bridge and not last.bridge.sentence.is_fixed:
        story = story.with_moment(replace(last, bridge=None))
    bases = {i: bridge_basis(story, *moments[i : i + 2]) for i, m in enumerate(moments[:-1]) if m.gap != "deleted"}
    stale = [i for i, basis in bases.items() if _is_stale(story, moments[i].bridge, basis)]
    unranked = {i for i in stale if not (old := moments[i].bridge) or (not old.sentence.draw and not old.chosen)}
    for i in bases.keys() - stale:
        story = story.with_moment(replace(moments[i], bridge=_with_own_links(story, i, knowledge, models.terms)))
    first = 0
    for c, chapter in enumerate(story.chapters):
        if gaps := [i for i in stale if first <= i < first + len(chapter.moments)]:
            yield Progress("bridge", c, len(story.chapters), story)
            story = _bridged(story, c, {i: bases[i] for i in gaps}, first, knowledge, models, copies)
            unranked |= {i for i in gaps if _is_about(moments[i].bridge) != _is_about(story.moments[i].bridge)}
            story = _ranked(story, unranked.intersection(gaps), models.terms)
        first += len(chapter.moments)
    return story


def scorer_of(story: Story, model: TermModel) -> Scorer:
    return Scorer(model, [terms_in(evidence_of(moment).seen) for moment in story.moments])


def _is_stale(story: Story, old: Bridge | None, basis: str) -> bool:
    """It is also when the user chose another idea, or it links a thing that no photo shows any more."""
    if not old or old.sentence.is_fixed:
        return not old
    if old.sentence.basis != basis or old.chosen:
        return old.sentence.basis != basis or old.chosen != old.idea
    things = old.idea.split(JOINT)[::2] if _source_of(old, old.idea) in ("knowledge", "user") else []
    shown = [things_in(moment) for moment in story.moments] if things else []
    return not all(any(naming_stems(thing) <= photo for photo in shown) for thing in things)


def _with_own_links(story: Story, gap: int, knowledge: Knowledge, model: TermModel) -> Bridge | None:
    """A bridge that stands, with the user's relations as they now are among its rivals."""
    if not (old := story.moments[gap].bridge):
        return None
    links = [link.text for link in links_at(story, gap, knowledge) if link.is_own]
    kept = [rival for rival in old.rivals if rival.source != "user" or rival.idea in (old.idea, *links)]
    new = [text for text in links if text not in (rival.idea for rival in kept)]
    added = [Rival(text, "user", round(scorer_of(story, model).around(gap, {gap: text}), 1)) for text in new]
    return replace(old, rivals=(*kept, *added))


def _bridged(
    story: Story, c: int, bases: Mapping[int, str], first: int, knowledge: Knowledge, models: Models, copies: Path
) -> Story:
    """With new bridges in the gaps of chapter `c` that `bases` has. `first` is the number of its first gap."""
    moments, brief, beats, scorer = story.moments, brief_of(story, c), beats_of(story), scorer_of(story, models.terms)
    passed = _passed(story, c, bases, models, copies)
    standing = [m.bridge for i, m in enumerate(moments) if m.bridge and i not in bases]
    taken, planned = {old.idea for old in standing}, {}
    for i in sorted(bases, reverse=True):  # a link to a later photo goes to the gap nearest to it
        old = moments[i].bridge or Bridge("", "", Text(), 0.0)
        matter = matter_for(story, i, [beats[m.photo.id] for m in moments[i : i + 2]], knowledge, passed.get(i, ""))
        matter = {t: s for t, s in matter.items() if brief.tone != "quiet" or WORTH[s] > 1 or not is_festive(t)}
        if old.chosen:
            matter.setdefault(old.chosen, _source_of(old, old.chosen))
        rivals = [Rival(text, source, round(scorer.around(i, {i: text}), 1)) for text, source in matter.items()]
        rivals.sort(key=lambda rival: (rival.idea in taken, -WORTH[rival.source], rival.perplexity))
        idea = old.chosen or next((rival.idea for rival in rivals), "")
        planned[i] = replace(old, to=moments[i + 1].photo.id, idea=idea, rivals=tuple(rivals))
        taken.add(idea)
    planned = dict(sorted(planned.items()))
    gaps = [
        (
            Matter(i - first + 1, KINDS.get(_source_of(new, new.idea), "idea"), new.idea),
            want_of(new.sentence, bases[i], moments[i : i + 2], models, copies),
        )
        for i, new in planned.items()
    ]
    others = [m.bridge.sentence.text for m in story.chapters[c].moments if m.bridge and m.bridge in standing]
    answers = models.writer.bridges(brief, told_in(story.chapters[c], beats), gaps, others)
    for (i, new), drafts in zip(planned.items(), answers, strict=True):
        sentence = written(drafts, new.sentence, bases[i], models)
        story = story.with_moment(replace(moments[i], bridge=replace(new, sentence=sentence)))
    return story


def _passed(story: Story, c: int, gaps: Collection[int], models: Models, copies: Path) -> dict[int, str]:
    """What the last companion before each gap shows, if that is something new."""
    moments, photos = story.moments, {}
    for i in (i for i in gaps if moments[i].companions and not moments[i].aside):
        own, *sides = vectors_of([moments[i].companions[-1], moments[i].photo, moments[i + 1].photo], models, copies)
        earlier = (moments[i].companions[-1].since(moments[i].photo) or timedelta()) < timedelta()
        if not earlier and all(own @ side < _SAME_SCENE for side in sides):
            photos[i] = moments[i].companions[-1]
    occasion = brief_of(story, c).occasion
    readings = read(list(photos.values()), story.chapters[c], occasion, models, copies) if photos else []
    return {i: str(Shown(reading.caption, reading.tags)) for i, reading in zip(photos, readings, strict=True)}


def _ranked(story: Story, new: Collection[int], model: TermModel) -> Story:
    """The `new` take their turns by their matter's worth, and then by Stretch-VST's greedy insertion.

    The rest keep their order and their scores, and so stay in sight.
    """
    moments, scorer = story.moments, scorer_of(story, model)
    bridges = {i: moment.bridge for i, moment in enumerate(moments[:-1]) if moment.bridge}
    ideas = {i: each.idea for i, each in bridges.items()}
    worth = {i: WORTH[_source_of(each, each.idea)] for i, each in bridges.items()}
    best = sorted(scorer.greedy_order(ideas), key=lambda i: -worth[i]) if new else list(bridges)
    older = iter(sorted((i for i in bridges if i not in new), key=lambda i: bridges[i].turn))
    order = [i if i in new else next(older) for i in best]
    for turn, (i, gain) in enumerate(zip(order, scorer.gains(ideas, order), strict=True), 1):
        score = round(worth[i] + tanh(gain) / 2, 4) if i in new else bridges[i].score
        story = story.with_moment(replace(moments[i], bridge=replace(bridges[i], turn=turn, score=score)))
    return story


def _is_about(made: Bridge | None) -> bool:
    """A bridge that comes to tell the owner's words, or ceases to, is ranked anew even after a retry."""
    return bool(made and _source_of(made, made.idea) == "about")


def _source_of(old: Bridge, idea: str) -> Source:
    return next((rival.source for rival in old.rivals if rival.idea == idea), "commonsense")
