import pytest

from models.training.corpus import STRICT, parse_story, read_corpus
from models.training.proofread import slips
from models.training.wording import learn_wording
from vistdesk.method.write.wording import wording

STORY = """# =Bo's walk | they | warm | - | Bo
P - | A hill. | - | *to climb | to fly
S We were glad to climb the hill for a while.
B to rest | At the top they were glad of a rest.
P evening | A tree. | our oak | to dig | *feels calm
S They felt calm under the old oak tree.
T A Hill"""


def test_the_line_format():
    story = parse_story(STORY)
    assert (story.occasion, story.occasion_typed, story.place, story.title) == ("Bo's walk", True, "", "A Hill")
    assert [(p.time, p.before, p.expresses) for p in story.photos] == [
        ("", "to climb", ("before",)),
        ("evening", "to dig", ("after",)),
    ]
    assert [slip.split(":")[0] for slip in slips(story)] == ["has no sentence that names Bo", "says 'We'"]
    with pytest.raises(ValueError, match="lines must be"):
        parse_story(STORY.replace("B to rest", "S to rest"))


def test_the_corpus_keeps_to_its_guide_and_has_no_story_twice():
    assert [slip for story in read_corpus(STRICT) for slip in slips(story)] == []
    told = [tuple(photo.sentence for photo in story.photos) for story in read_corpus()]
    assert len(set(told)) == len(told) >= 2000


def test_the_shipped_wording_is_that_of_the_corpus():
    assert wording() == learn_wording()
