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
    positions = [beat.position for _, _, beat, _ in scripted.asked("sentence")]
    assert positions == (["only"] if count == 1 else ["first", *["middle"] * (count - 2), "last"])


def test_sentences_and_bridges_are_written_from_the_path(draft, scripted, copies):
    story = tell(draft, scripted.models(), copies)
    graph = story.chapters[0].graph
    storyline = [node.text for node in graph.nodes if node.id in graph.path and node.kind not in ("theme", "end")]
    beats = [beat for _, _, beat, _ in scripted.asked("sentence")]
    assert [text for beat in beats for text in (beat.before, beat.caption, beat.after)] == storyline
    for i, moment in enumerate(story.moments[:-1]):
        assert moment.bridge.idea in (beats[i].after, beats[i + 1].before)
        assert moment.bridge.idea in moment.bridge.sentence.text
    assert [text for _, text in scripted.asked("sentence")[4][1]] == [m.sentence.text for m in story.moments[:4]]


def test_the_users_details_reach_the_writer(draft, scripted, copies):
    settings = Settings("they", "plain", people="Maya", place="Rome", occasion="a picnic")
    story = tell(new_story([m.photo for m in draft.moments], settings, "Mine"), scripted.models(), copies)
    brief = scripted.asked("sentence")[0][0]
    assert (brief.voice, brief.tone, brief.people, brief.place, brief.occasion) == (
        "they",
        "plain",
        "Maya",
        "Rome",
        "a picnic",
    )
    first, *rest = (beat.mention for _, _, beat, _ in scripted.asked("sentence"))
    assert (first, sum(rest, ())) == (("a picnic", "Rome"), ("Maya",))
    assert story.title.text == "Mine"
    assert not scripted.asked("occasion") + scripted.asked("title")


def test_a_note_on_the_first_photo_leaves_the_occasion_to_the_second(draft, scripted, copies):
    noted = edits.with_note(draft, draft.moments[0].photo.id, "it was freezing")
    tell(replace(noted, settings=Settings(occasion="a picnic")), scripted.models(), copies)
    assert [beat.mention for _, _, beat, _ in scripted.asked("sentence")] == [(), ("a picnic",), (), (), ()]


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
    assert {call[0] for call in scripted.calls} == {"see", "infer", "occasion"}
    assert planned.chapters[0].graph == story.chapters[0].graph
    scripted.calls.clear()
    assert tell(planned, scripted.models(), copies) == story
    assert not scripted.asked("see") + scripted.asked("infer")


def test_chapters_share_one_opening_one_ending_and_one_range(draft, scripted, copies):
    chapters = (Chapter(draft.moments[:2]), Chapter(draft.moments[2:]))
    story = tell(replace(draft, chapters=chapters), scripted.models(), copies)
    asked = scripted.asked("sentence")
    assert [beat.position for _, _, beat, _ in asked] == ["first", "middle", "resume", "middle", "last"]
    assert asked[2][0].earlier == story.moments[1].sentence.text
    assert length_range(story) == (5, 9)


def test_a_sentence_is_drafted_again_while_it_breaks_a_rule(draft, copies):
    class Stumbling(Scripted):
        def sentences(self, *request):
            sound = super().sentences(*request)
            return [Draft("And then the", 0, finished=False)] if len(self.asked("sentence")) == 1 else sound

    assert tell(draft, Stumbling().models(), copies).moments[0].sentence.text.startswith("Up went")


def test_a_sentence_or_bridge_that_claims_what_no_photo_shows_is_drafted_again(draft, copies):
    class Fanciful(Scripted):
        def sentences(self, *request):
            sound = super().sentences(*request)
            return [Draft("We ate cake on a boat.", 0)] if len(self.asked("sentence")) == 1 else sound

        def bridges(self, gaps, seed):
            first = not self.asked("bridge")
            sound = super().bridges(gaps, seed)
            return [[Draft(f"We ate {i} cakes on a boat.", 0)] for i in range(len(gaps))] if first else sound

    story = stretched(tell(draft, Fanciful().models(), copies), 9)
    assert not [sentence for sentence in sentences(story) if "cake" in sentence.text]


@pytest.mark.parametrize(("occasion", "tone"), [("Grandpa's funeral", "warm"), ("kite day", "playful")])
def test_a_solemn_day_is_never_told_playfully(draft, scripted, copies, occasion, tone):
    tell(replace(draft, settings=Settings(tone="playful", occasion=occasion)), scripted.models(), copies)
    assert {brief.tone for brief, *_ in scripted.asked("sentence") + scripted.asked("bridge")} == {tone}


def test_looking_counts_photos(album, copies, scripted):
    steps = pipeline.update(new_story(copied(gather(album(8)), copies).photos), scripted.models(), copies)
    assert next(progress for progress in steps if progress.stage == "see").label.endswith("(1 of 8)")
