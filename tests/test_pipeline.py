from dataclasses import replace

import pytest

from tests.scripted import Scripted, tell
from vistdesk import pipeline
from vistdesk.album.gathering import gather
from vistdesk.story.choosing import Draft
from vistdesk.story.stretch import length_range, sentences, stretched
from vistdesk.story.value import Chapter, Settings, new_story, retold


def with_moments(story, moments):
    return story.with_chapter(0, replace(story.chapters[0], moments=tuple(moments)))


@pytest.mark.parametrize("count", [1, 2, 5, 12])
def test_n_photos_give_n_to_2n_minus_1_sentences(album, copies, scripted, count):
    story = tell(new_story(gather(album(count), copies).photos), scripted.models(), copies)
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
    assert sorted(name for _, _, beat, _ in scripted.asked("sentence") for name in beat.mention) == ["Maya", "Rome"]
    assert story.title.text == "Mine"
    assert not scripted.asked("occasion") + scripted.asked("title")


def test_the_seed_decides_the_story(draft, story, scripted, copies):
    assert tell(draft, Scripted().models(), copies) == story
    other = tell(retold(story, Settings(seed=1)), scripted.models(), copies)
    assert other.moments[0].sentence.text != story.moments[0].sentence.text
    assert other == tell(replace(draft, settings=Settings(seed=1)), Scripted().models(), copies)
    assert not scripted.asked("see") + scripted.asked("infer")


def test_a_finished_story_needs_no_work(story, scripted, copies):
    assert tell(story, scripted.models(), copies) == story
    assert not scripted.calls


def test_a_story_stopped_anywhere_resumes_to_the_same_end(draft, story, copies):
    for progress in pipeline.update(draft, Scripted().models(), copies):
        assert tell(progress.story, Scripted().models(), copies) == story


def test_a_corrected_caption_rewrites_only_its_sentence_and_bridges(story, scripted, copies):
    moment = story.moments[2]
    corrected = story.with_moment(replace(moment, caption=replace(moment.caption, edited="A red balloon.")))
    after = tell(corrected, scripted.models(), copies)
    assert [i for i in range(5) if after.moments[i].sentence != story.moments[i].sentence] == [2]
    assert [i for i in range(5) if after.moments[i].bridge != story.moments[i].bridge] == [1, 2]
    assert "a red balloon" in after.moments[2].sentence.text
    assert [successor for *_, successor in scripted.asked("sentence")] == [story.moments[3].sentence.text]
    assert after.title == story.title


def test_the_users_text_outlives_a_retelling_and_its_gap(story, scripted, copies):
    first, _, *rest = story.moments
    bridge = replace(first.bridge, sentence=replace(first.bridge.sentence, edited="My bridge."))
    first = replace(first, sentence=replace(first.sentence, edited="My sentence."), bridge=bridge)
    after = tell(retold(with_moments(story, [first, *rest]), Settings(seed=3)), scripted.models(), copies)
    assert [sentence.text for sentence in sentences(stretched(after, 7))][:2] == ["My sentence.", "My bridge."]


def test_a_photo_that_becomes_the_last_loses_its_bridge(story, scripted, copies):
    assert length_range(tell(with_moments(story, story.moments[:3]), scripted.models(), copies)) == (3, 5)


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
