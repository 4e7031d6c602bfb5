import pytest
from PIL import Image

from vistdesk.album.cards import card, read_captions
from vistdesk.system.errors import VistdeskError


def drawn(caption, copies):
    with Image.open(copies / card(caption, 0, "day.txt", copies).copy) as picture:
        assert picture.size == (1200, 800)
        return picture.tobytes()


def test_each_letter_is_drawn_as_itself(copies):
    """A letter that the font lacks is drawn as a box, the same as any other."""
    letters = "ëéółš–€Жλ\U0010fffd"
    assert len({drawn(f"Zo{letter}", copies) for letter in letters}) == len(letters)


@pytest.mark.parametrize("caption", ["W" * 200, "京" * 200, '#panic("a") *b* $c @d \\'])
def test_any_caption_fits_its_card(copies, caption):
    with Image.open(copies / card(caption, 0, "day.txt", copies).copy) as picture:
        left, top, right, bottom = picture.convert("L").point(lambda grey: grey < 150).getbbox()
    assert min(left, top, 1200 - right, 800 - bottom) > 60


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("{\\rtf1\\ansi A dog.\\par\nA cat.}", "RTF"),
        ("\ufeff<!DOCTYPE html><p>A dog.", "HTML"),
        ("%PDF-1.4\nobj", "PDF"),
    ],
)
def test_a_formatted_document_is_not_taken_for_captions(tmp_path, content, kind):
    (tmp_path / "day.txt").write_text(content, encoding="utf-8")
    with pytest.raises(VistdeskError, match=rf"day\.txt: it is .*{kind}"):
        read_captions(tmp_path / "day.txt")
