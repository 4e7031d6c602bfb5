import pytest

from vistdesk.story.cast import cast_of, named_in, spelled


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (
            "our daughter Emma, her dad Tom, her cousins Mia and Zoe",
            "Emma (our daughter), Tom (Emma's dad), Mia (Emma's cousin), Zoe (Emma's cousin)",
        ),
        ("Anna and her dog Max", "Anna, Max (Anna's dog)"),
        ("me and the kids", "me, the kids"),
        ("Lina (me), and Grandma Rose", "Lina (me), Grandma Rose"),
        ("My friends Bo & Al, 田中", "Bo (my friend), Al (my friend), 田中"),
        ("", ""),
    ],
)
def test_a_typed_line_becomes_a_cast(typed, read):
    assert spelled(cast_of(typed)) == read
    assert cast_of(read) == cast_of(typed)


def test_a_name_is_found_only_as_a_whole_word():
    assert [person.name for person in named_in("Tom's tomatoes, for Annabel", cast_of("Tom, Anna"))] == ["Tom"]
