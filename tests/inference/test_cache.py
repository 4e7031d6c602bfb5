from PIL import Image

from vistdesk.inference.models.cache import RememberingCaptioner, remembering


def test_a_picture_is_looked_at_once_but_again_when_turned_or_for_another_occasion(scripted):
    captioner, picture = RememberingCaptioner(scripted), Image.new("RGB", (4, 2))
    sights = captioner.see([picture, picture.copy(), picture.rotate(90, expand=True)], "fair")
    assert [sight.captions[0] for sight in sights] == ["A kite number 0.", "A kite number 0.", "A tall kite number 0."]
    assert len(scripted.asked("see")) == 2
    captioner.see([picture], "funeral")
    assert len(scripted.asked("see")) == 3


def test_only_the_most_recent_are_kept():
    asked = []
    upper = remembering(lambda batch: asked.extend(batch) or [text.upper() for text in batch], str, 2)
    assert [upper(batch) for batch in ("abc", "b", "d", "bc")] == [list("ABC"), ["B"], ["D"], ["B", "C"]]
    assert asked == list("abcdc")
