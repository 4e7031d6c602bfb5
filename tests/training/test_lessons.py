import random

import pytest

from models.training.atomic import tidy_event, tidy_phrase
from models.training.corpus import read_corpus
from models.training.writer import varied_lessons


def test_the_writers_lessons_cover_every_request_that_the_pipeline_can_make():
    corpus, rng = read_corpus(), random.Random(0)
    lessons = [lesson for story in corpus[:900] for lesson in varied_lessons(story, corpus, rng)]
    assert {lesson.task for lesson in lessons} == {"occasion", "sentence", "rewrite", "bridge", "title"}
    assert {lesson.prompt.count("\n- ") for lesson in lessons} >= set(range(1, 13)) - {8}
    for cue in ("Only photo", "New chapter", "Earlier:", "Followed by:", "Mention:", "(use):", "Note:"):
        assert any(cue in lesson.prompt for lesson in lessons), cue


@pytest.mark.parametrize(
    ("head", "event"),
    [
        ("PersonX does n't walk PersonX's dog", "Someone doesn't walk their dog."),
        ("PersonX gives ___ a present", None),
        ("PersonX hugs PersonY", None),
        ("PersonX robs a bank", None),
    ],
)
def test_atomic_events(head, event):
    assert tidy_event(head) == event


@pytest.mark.parametrize(
    ("tail", "relation", "phrase"),
    [
        ("PersonX gets tired.", "xEffect", "gets tired"),
        ("To buy tickets", "xNeed", "to buy tickets"),
        ("none", "xWant", None),
        ("to thank person y", "xWant", None),
    ],
)
def test_atomic_phrases(tail, relation, phrase):
    assert tidy_phrase(tail, relation) == phrase
