import pytest

from vistdesk.text.words import is_whole, themes_in


def test_themes_are_things_and_actions_once_each():
    themes = themes_in("A dog is running on the grass.", "two dogs and trees in the background")
    assert themes == ("dog", "running", "grass", "trees")


@pytest.mark.parametrize(("text", "whole"), [("We swam.", True), ('He said "go!"', True), ("We saw St.", False)])
def test_a_short_form_ends_no_sentence(text, whole):
    assert is_whole(text) == whole
