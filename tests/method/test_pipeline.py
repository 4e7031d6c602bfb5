from dataclasses import replace

import pytest

from tests.scripted import Scripted, tell
from vistdesk.album.gathering import copied, gather
from vistdesk.method import pipeline
from vistdesk.method.write.prompts import Draft
from vistdesk.story import edits
from vistdesk.story.stretch import length_range, sentences, stretched
from vistdesk.story.value import Chapter, Settings, new_story


@pytest.mark.parametrize("count", [1, 2, 5, 12])
def test_n_photos_give_n_to_2n_minus_1_sentences(album, copies, scripted, count):
    story = tell(new_story(copied(gather(album(count)), copies).photos), scripted.models(), copies)
    assert length_range(story) == (count, 2 * count - 1)
    assert all(sentence.text for sentence in sentences(stretched(story, 2 * count - 1)))
    assert scripted.asked("see") == [(i,) for i in range(count)]
    ends = [(beat.opens, beat.closes) for _, _, beat, _ in scripted.asked("sentence")]
    assert ends == [(i == 0, i == count - 1) for i in range(count)]


def test_sentences_and_bridges_are_written_from_the_path(draft, scripted, copies):
    story = tell(draft, scripted.models(), copies)
    graph = story.chapters[0].graph
    storyline = [node.text for node in graph.nodes if node.id in graph.path and node.kind in ("before", "after")]
    beats = [beat for _, _, beat, _ in scripted.asked("sentence")]
    assert [text for beat in beats for text in beat.ideas] == storyline
    for i, moment in enumerate(story.moments[:-1]):
        assert moment.bridge.idea in (beats[i].ideas[1], beats[i + 1].ideas[0])
        assert moment.bridge.idea in moment.bridge.sentence.text
    assert [text for _, text in scripted.asked("sentence")[4][1]] == [m.sentence.text for m in story.moments[:4]]


def test_the_users_details_reach_the_writer(draft, scripted, copies):
    settings = Settings("they", "plain", people="Maya", place="Rome", occasion="a picnic")
    story = tell(new_story([m.photo for m in draft.moments], settings, "Mine"), scripted.models(), copies)
    brief, _, beat, _ = scripted.asked("sentence")[0]
    assert (brief.voice, brief.tone, brief.occasion) == ("they", "plain", "a picnic")
    assert (beat.company, beat.place) == ("Maya", "Rome")
    assert not any(later.company or later.place for _, _, later, _ in scripted.asked("sentence")[1:])
    assert (story.title.text, scripted.asked("title")) == ("Mine", [])


def test_learnt_weights_keep_to_the_embedder_that_they_were_trained_on(draft, scripted, copies):
    class Wider:
        def embed(self, texts):
            return scripted.embed([f"{text}!" for text in texts]).repeat(4, 1) / 2

    planned = tell(draft, scripted.models(), copies)
    models = replace(scripted.models(), embedder=Wider(), layers_embedder=scripted)
    for weights, same in (("learned-cosine", True), ("cosine", False)):
        graphs = [
            tell(replace(planned, weights=weights), m, copies).chapters[0].graph for m in (scripted.models(), models)
        ]
        assert (graphs[0] == graphs[1]) == same


def test_the_seed_decides_the_story(draft, story, scripted, copies):
    assert tell(draft, Scripted().models(), copies) == story
    other = tell(edits.another_story(story), scripted.models(), copies)
    assert other.moments[0].sentence.text != story.moments[0].sentence.text
    assert other.moments == tell(replace(draft, settings=Settings(seed=1)), Scripted().models(), copies).moments
    assert not scripted.asked("see") + scripted.asked("infer")


def test_a_finished_story_needs_no_work(story, scripted, copies):
    assert tell(story, scripted.models(), copies) == story
    assert not scripted.calls


def test_a_story_stopped_anywhere_resumes_to_the_same_end(draft, story, copies):
    for progress in pipeline.update(draft, Scripted().models(), copies):
        assert tell(progress.story, Scripted().models(), copies) == story


def test_without_writing_it_stops_at_the_plan_and_the_click_does_the_rest(draft, story, scripted, copies):
    planned, _ = pipeline.run(pipeline.update(draft, scripted.models(), copies, write=False), lambda progress: None)
    assert {call[0] for call in scripted.calls} == {"see", "infer"}
    assert planned.chapters[0].graph == story.chapters[0].graph
    scripted.calls.clear()
    assert tell(planned, scripted.models(), copies) == story
    assert not scripted.asked("see") + scripted.asked("infer")


def test_chapters_share_one_opening_one_ending_and_one_range(draft, scripted, copies):
    chapters = (Chapter(draft.moments[:2]), Chapter(draft.moments[2:]))
    story = tell(replace(draft, chapters=chapters), scripted.models(), copies)
    asked = scripted.asked("sentence")
    beats = [(beat.number, beat.opens, beat.closes) for _, _, beat, _ in asked]
    assert beats == [(1, True, False), (2, False, False), (1, False, False), (2, False, False), (3, False, True)]
    assert asked[2][0].earlier == story.moments[1].sentence.text
    assert length_range(story) == (5, 9)


def test_a_title_is_whole_and_comes_from_its_story(draft, copies):
    class Titling(Scripted):
        def titles(self, brief, told, seed):
            faulty = [Draft("Kites and", -0.1, finished=False), Draft("Kite\\Day", -0.1)]
            return [Draft("Snowy Peaks", -0.9), *faulty, Draft("Kite Day", -1.2)]

    assert tell(draft, Titling().models(), copies).title.text == "Kite Day"


@pytest.mark.parametrize(("occasion", "tone"), [("Grandpa's funeral", "quiet"), ("kite day", "playful")])
def test_a_solemn_day_is_never_told_playfully(draft, scripted, copies, occasion, tone):
    tell(replace(draft, settings=Settings(tone="playful", occasion=occasion)), scripted.models(), copies)
    assert {brief.tone for brief, *_ in scripted.asked("sentence") + scripted.asked("bridge")} == {tone}


def test_looking_counts_photos(album, copies, scripted):
    steps = pipeline.update(new_story(copied(gather(album(8)), copies).photos), scripted.models(), copies)
    assert next(progress for progress in steps if progress.stage == "see").label.endswith("(1 of 8)")
