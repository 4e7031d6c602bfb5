from typing import get_args

import pytest

from models.training.corpus import SIMPLE_STORIES, STORIES, parse_story, read_corpus
from models.training.plain_corpus import PlainBridge, PlainPhoto, parse_plain, read_plain
from models.training.pmi import atomic_sentence
from models.training.writer import in_order, lessons
from vistdesk.method.write.prompts import Beat, Kind, Matter, Shown

STORY = """# walk | they | warm
P A hill. | hill, path
I to set out, to pack | !to climb
K with: Bo (our son)
S Bo led the climb up the hill.
B time | 2 hours later | Two hours later they were at the top.
P A tree. |
I to dig | feels calm
S They rested under a tree.
T A Hill"""
PLAIN = """# =Bo's walk | they | warm | - | Bo
P - | A hill. | - | *to climb | to fly
S They were glad to climb the hill.
B to rest | At the top they were glad of a rest.
P evening | A tree. | our oak | to dig | *feels calm
S They felt calm under the old oak tree.
T A Hill"""


def test_the_line_format():
    story = parse_story(STORY)
    first, last = story.photos
    assert story.brief.photos == (Shown("A hill.", ("hill", "path")), Shown("A tree."))
    assert first.beat == Beat(1, True, people="Bo (our son)", ideas=("to set out", "to climb"), pinned=("to climb",))
    assert (first.bridge[0], last.beat.closes, story.title) == (Matter(1, "time", "2 hours later"), True, "A Hill")


@pytest.mark.parametrize(
    ("right", "wrong"), [("B time", "S time"), ("B time", "B mood"), ("K with", "K who"), ("warm", "loud")]
)
def test_anything_else_is_refused(right, wrong):
    with pytest.raises(ValueError, match=r"lines must be|no kind|unknown"):
        parse_story(STORY.replace(right, wrong))


def test_the_plain_format():
    story = parse_plain(PLAIN)
    assert story.photos[0] == PlainPhoto("A hill.", "to climb", "to fly", "They were glad to climb the hill.")
    assert story.bridges == (PlainBridge("to rest", "At the top they were glad of a rest."),)
    with pytest.raises(ValueError, match="lines must be"):
        parse_plain(PLAIN.replace("B to rest", "S to rest"))


@pytest.mark.parametrize("read", [read_plain, lambda: read_corpus(STORIES), lambda: read_corpus(SIMPLE_STORIES)])
def test_no_story_is_there_twice_and_some_are_held_out(read):
    stories = read()
    assert len({tuple(photo.sentence for photo in story.photos) for story in stories}) == len(stories)
    assert {story.held_out for story in stories} == {False, True}


def test_the_writer_learns_every_kind_of_request_and_no_story_that_is_held_out():
    stories = in_order(STORIES)
    photos = [photo for story in stories for photo in story.photos]
    assert not any(story.held_out for story in stories)
    assert {lesson.task for story in stories for lesson in lessons(story)} == {"ideas", "sentence", "bridge", "title"}
    assert {photo.bridge[0].kind for photo in photos if photo.bridge} == set(get_args(Kind))
    assert {story.brief.tone for story in stories} == {"warm", "plain", "playful", "quiet"}
    assert {len(story.photos) for story in stories} >= {1, 2, 5, 12}
    for cue in ("time", "place", "sight", "people", "company", "note", "pinned"):
        assert any(getattr(photo.beat, cue) for photo in photos), cue
    assert any(story.brief.earlier for story in stories)


def test_no_lesson_gives_its_answer_away():
    assert not [lesson for lesson in lessons(parse_story(STORY)) if lesson.target in lesson.prompt]


@pytest.mark.parametrize(
    ("head", "relation", "tail", "sentence"),
    [
        ("PersonX does n't walk PersonX's dog", "xEffect", "PersonX gets tired.", "doesn't walk their dog gets tired"),
        ("PersonX sees a film", "xNeed", "To buy tickets", "sees a film to buy tickets"),
        ("PersonX gives ___ a present", "xNeed", "to shop", None),
        ("PersonX hugs PersonY", "xWant", "to talk", None),
        ("PersonX robs a bank", "xWant", "to run", None),
        ("PersonX sees a film", "xWant", "none", None),
        ("PersonX sees a film", "xWant", "to thank person y", None),
    ],
)
def test_atomic_sentences(head, relation, tail, sentence):
    assert atomic_sentence(head, relation, tail) == sentence
