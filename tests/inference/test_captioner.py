import pytest

from vistdesk.inference.captioner import sight_from
from vistdesk.story.choosing import Draft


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
    sight = sight_from(answer, Draft("a shop and a street. There is a bicy", 0, finished=False))
    assert sight.caption == caption
    assert sight.themes[-2:] == ("shop", "street")
