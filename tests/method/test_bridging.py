from dataclasses import replace

import pytest

from tests.scripted import Scripted, tell
from vistdesk.library.relations.store import save_triples
from vistdesk.method import pipeline
from vistdesk.method.bridge.knowledge import Triple
from vistdesk.story import edits
from vistdesk.story.stretch import current_length, ranked_bridges, sentences, stretched
from vistdesk.story.value import Chapter
from vistdesk.system.errors import VistdeskError

LINK = "kite - climbs into - 2"


class Partial(Scripted):
    def log_probabilities(self, sets):
        return [-1 if any("climb" in each.terms for each in sets) else -2]


@pytest.fixture
def linked():
    save_triples([Triple("kite", "climbs into", "2")])


def bridged(story):
    return [sentence.photo for sentence in sentences(story) if sentence.kind == "bridge"]


def test_the_best_rival_is_written_shown_first_and_used_once(draft, copies):
    save_triples([Triple("kite", "climbs into", "4")])
    story = tell(draft, Partial().models(), copies)
    *earlier, last = (moment.bridge for moment in story.moments[:-1])
    assert [(rival.source, rival.perplexity) for rival in last.rivals[:2]] == [("user", 2.7), ("commonsense", 7.4)]
    assert "kite - climbs into - 4" in last.sentence.text
    assert all(last.idea != bridge.idea for bridge in earlier)
    assert (bridged(story), last.turn) == ([3], 1)


def test_new_relations_bring_rivals_and_change_no_sentence(story, scripted, copies, linked):
    after = tell(story, scripted.models(), copies)
    assert LINK in [rival.idea for rival in after.moments[1].bridge.rivals]
    assert (sentences(stretched(after, 9)), scripted.calls) == (sentences(stretched(story, 9)), [])


def test_choosing_a_rival_writes_that_bridge_alone_and_shows_it(story, scripted, copies):
    story, place = stretched(story, 6), ranked_bridges(story)[-1]
    moment = story.moments[place]
    other = next(rival.idea for rival in moment.bridge.rivals if rival.idea != moment.bridge.idea)
    chosen = tell(edits.with_bridge_idea(story, moment.photo.id, other), scripted.models(), copies)
    assert {(call[0], call[-1]) for call in scripted.calls} == {("bridge", other)}
    assert (current_length(chosen), bridged(chosen)) == (7, sorted([*bridged(story), place]))
    again = tell(edits.another_story(chosen), scripted.models(), copies)
    assert again.moments[place].bridge.idea == other
    released = tell(edits.with_bridge_idea(chosen, moment.photo.id, ""), scripted.models(), copies)
    assert (released.moments[place].bridge.idea, released.moments[place].bridge.chosen) == (moment.bridge.idea, "")


def test_a_bridge_that_the_user_wrote_keeps_its_words(story):
    photo, bridge = story.moments[0].photo.id, story.moments[0].bridge
    with pytest.raises(VistdeskError, match="wrote or kept this bridge"):
        edits.with_bridge_idea(edits.with_sentence(story, photo, "bridge", "Mine."), photo, bridge.idea)


def test_pinning_the_idea_that_a_bridge_has_keeps_its_sentence(story, scripted, copies):
    moment = story.moments[0]
    tell(edits.with_bridge_idea(story, moment.photo.id, moment.bridge.idea), scripted.models(), copies)
    assert not scripted.calls


def test_a_pinned_bridge_shows_even_behind_one_that_the_user_wrote(story):
    best, *_, worst = (story.moments[i] for i in ranked_bridges(story))
    story = stretched(edits.with_sentence(story, best.photo.id, "bridge", "Mine."), 5)
    assert story.moments.index(worst) in bridged(edits.with_bridge_idea(story, worst.photo.id, worst.bridge.idea))


def test_taking_a_photo_out_keeps_the_order_of_the_other_bridges(story, scripted, copies):
    for turn, place in enumerate(ranked_bridges(story)[::-1], 1):
        moment = story.moments[place]
        story = story.with_moment(replace(moment, bridge=replace(moment.bridge, turn=turn, score=-turn)))
    after = tell(edits.without_photo(story, story.moments[3].photo.id), scripted.models(), copies)
    assert [i for i in ranked_bridges(after) if i < 2] == [i for i in ranked_bridges(story) if i < 2]


def test_a_cleared_bridge_whose_gap_has_gone_is_written_for_the_new_gap(story, scripted, copies):
    photo, bridge = story.moments[1].photo.id, story.moments[1].bridge
    story = edits.with_sentence(edits.with_bridge_idea(story, photo, bridge.idea), photo, "bridge", "Mine.")
    story = tell(edits.without_photo(story, bridge.to), scripted.models(), copies)
    new = tell(edits.with_sentence(story, photo, "bridge", ""), scripted.models(), copies).moments[1].bridge
    assert (new.to, new.chosen) == (story.moments[2].photo.id, "")
    assert new.idea in new.sentence.text != bridge.sentence.text


def test_a_link_goes_when_no_photo_shows_its_end(draft, copies):
    save_triples([Triple("0", "climbs into", "3")])
    story = tell(draft, Partial().models(), copies)
    assert "into - 3" in story.moments[0].bridge.sentence.text
    story = tell(edits.with_caption(story, story.moments[3].photo.id, "A cat."), Partial().models(), copies)
    assert "into - 3" not in story.moments[0].bridge.sentence.text


def test_an_idea_never_runs_ahead_of_its_sentence(story, scripted, copies):
    """Any step's story may be the one that is saved. With a bridge to write in each chapter, there is one between."""
    story = replace(story, chapters=(Chapter(story.moments[:2]), Chapter(story.moments[2:])))
    for moment in story.moments[::2]:
        story = edits.with_caption(story, moment.photo.id, f"A cat on {moment.photo.id}.")
    ideas = set()
    for progress in pipeline.update(story, scripted.models(), copies):
        bridges = [moment.bridge for moment in progress.story.moments[:-1]]
        assert all(bridge.idea in bridge.sentence.text for bridge in bridges)
        ideas.add(tuple(bridge.idea for bridge in bridges))
    assert len(ideas) == 3
