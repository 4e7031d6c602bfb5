import pytest

from vistdesk.text.tact import is_solemn, is_tactless


def test_tact_goes_by_whole_words_and_allows_what_was_given():
    assert is_tactless("gets arrested")
    assert not is_tactless("to pass the diet class with skill")
    assert not is_tactless("We looked at the old weapons.", "A weapon in a museum.")


def test_no_relationship_is_guessed():
    assert [is_tactless("We met her mother.", given) for given in ("A woman.", "Bea (her mother)")] == [True, False]


def test_fun_is_tactless_only_on_a_solemn_day():
    assert [is_tactless("We had fun.", solemn=solemn) for solemn in (False, True)] == [False, True]


@pytest.mark.parametrize(
    ("occasion", "solemn"), [("hospital visit", True), ("Memorial Day picnic", False), ("day out", False)]
)
def test_what_is_solemn(occasion, solemn):
    assert is_solemn(occasion) == solemn
