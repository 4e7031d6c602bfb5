import pytest

from vistdesk.method.write.claims import fitting
from vistdesk.text.tact import is_solemn, is_unfit


def test_tact_goes_by_whole_words_and_allows_what_was_given():
    assert is_unfit("gets arrested")
    assert not is_unfit("to pass the diet class with skill")
    assert not is_unfit("We looked at the old weapons.", "A weapon in a museum.")


@pytest.mark.parametrize(
    ("occasion", "captions", "solemn"),
    [
        ("hospital visit", [], True),
        ("Memorial Day picnic", [], False),
        ("day out", ["People are protesting.", "A street.", "A sign."], True),
        ("day out", ["People are protesting.", "A band.", "A cake.", "A float."], False),
        ("day out", [], False),
    ],
)
def test_what_is_solemn(occasion, captions, solemn):
    assert is_solemn(occasion, captions) == solemn


def test_commonsense_must_fit_its_caption():
    sound = ["to relax", "feels proud", "feels happy"]
    phrases = ["to buy a hat", *sound, "to call her mother", "gets hurt", "to see the boats", "to rest"]
    assert fitting(phrases, "Boats in a harbor.") == [*sound, "to rest"]
    assert fitting(["to buy a hat", "to buy a boat", *sound], "Boats in a harbor.") == ["to buy a boat", *sound]
