import pytest

from vistdesk.inference.models.captioner import sight_from
from vistdesk.method.write.prompts import Draft

CONTENTS = Draft("a shop and a street. There is a bicy", 0, finished=False)


@pytest.mark.parametrize(
    ("answer", "caption"),
    [
        (Draft('Dancers by a sign that says "GO TEM".', 0), "Dancers by a sign."),
        (Draft("Two girls on a swing, one of them wearing a", 0, finished=False), "Two girls on a swing."),
        (
            Draft("A wide view over the roofs to St. Mary's church.", 0),
            "A wide view over the roofs to St. Mary's church.",
        ),
        (Draft("Hikers below Mt. Hood, one of them wear", 0, finished=False), "Hikers below Mt. Hood."),
        (Draft("A boy waves a U.S. flag. He is wear", 0, finished=False), "A boy waves a U.S. flag."),
        (Draft("Open Late.", 0), "A shop and a street."),
    ],
)
def test_a_caption_is_whole_and_more_than_a_signs_text(answer, caption):
    sight = sight_from([answer], CONTENTS, {})
    assert sight.caption == caption
    assert sight.themes[-2:] == ("shop", "street")


def test_what_the_photo_denies_is_in_neither_caption_nor_themes():
    answers = [Draft("A clown is juggling balls.", 0), Draft("A waiter is juggling plates in a circus.", 0)]
    sight = sight_from(answers, CONTENTS, {"clown": -3, "balls": -2, "circus": -1, "shop": -0.5, "waiter": 4})
    assert (sight.caption, sight.themes) == ("A waiter is juggling plates.", ("waiter", "juggling", "plates", "street"))
