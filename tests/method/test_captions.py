import pytest

from vistdesk.method.see.captions import confirmed_part, main_clause, tidied, without_sign_text


@pytest.mark.parametrize(
    ("caption", "tidy"),
    [
        ('People by a sign that says "Side Table".', "People by a sign."),
        ("A cake with the words 'Hapy' written on it and candles.", "A cake and candles."),
        ('A banner that reads "Welcome to', "A banner"),
        ('A dog with the word "Rex" on its tag.', "A dog."),
        ("A street with a sign that says Hotel of Rome on it.", "A street with a sign."),
        ("A shop with a sign that says open all night.", "A shop with a sign."),
        ("Two boys with flags with go team written on them.", "Two boys with flags."),
        ('A poster for "Side Table" hangs there.', "A poster hangs there."),
        ('A restaurant called "Roma" with a sign.', "A restaurant with a sign."),
        ("A girl reading a friend's book.", "A girl reading a friend's book."),
    ],
)
def test_sign_text_is_dropped(caption, tidy):
    assert without_sign_text(caption) == tidy


@pytest.mark.parametrize(
    ("caption", "kept"),
    [
        ("Two children are running along a beach, one of them in red.", "Two children are running along a beach"),
        ("Two children are running along a beach with a kite.", "Two children are running along a beach with a kite."),
        (
            "A boy in a cap is running along a long sandy beach with a bin.",
            "A boy in a cap is running along a long sandy beach",
        ),
        ("A boy with a kite runs up a hill.", "A boy with a kite runs up a hill."),
        ("Hills in the background under a sky.", "Hills under a sky."),
    ],
)
def test_a_caption_keeps_its_subject_and_loses_its_clutter(caption, kept):
    assert main_clause(caption) == kept


@pytest.mark.parametrize(
    ("answer", "caption"),
    [
        ("A mother and her daughter are baking.", "A woman and a girl are baking."),
        ("A man with his sons.", "A man with boys."),
        ("A mother duck on a pond.", "A mother duck on a pond."),
        ("In this image we can see a pond.", "A pond."),
    ],
)
def test_a_caption_guesses_no_relationship_and_has_no_preamble(answer, caption):
    assert tidied(answer) == caption


@pytest.mark.parametrize(
    ("belief", "kept"),
    [
        ({"bus": -4, "station": 1}, "Two boys are waiting."),
        ({"bus": -1, "station": 5}, "Two boys are waiting at a bus station covered in snow."),
        ({"snow": -2}, "Two boys are waiting at a bus station."),
        ({"boys": -9}, "Two boys are waiting at a bus station covered in snow."),
    ],
)
def test_a_caption_ends_before_the_first_phrase_that_the_photo_denies(belief, kept):
    assert confirmed_part("Two boys are waiting at a bus station covered in snow.", belief) == kept


def test_a_shortened_caption_does_not_end_in_its_verb():
    assert confirmed_part("A house with a door is on a hill.", {"hill": -3}) == "A house with a door."
