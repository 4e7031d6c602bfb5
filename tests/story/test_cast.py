import pytest

from vistdesk.story.cast import cast_of, named_in, present, spelled


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (
            "our daughter Emma, her dad Tom, her cousins Mia and Zoe",
            "Emma (our daughter), Tom (Emma's dad), Mia (Emma's cousin), Zoe (Emma's cousin)",
        ),
        ("Anna and her dog Max", "Anna, Max (Anna's dog)"),
        ("my niece Em, her dad Tom, his mother Rose", "Em (my niece), Tom (Em's dad), Rose (Tom's mother)"),
        ("our daughter Em, our son Jo, her friend Al", "Em (our daughter), Jo (our son), Al (Em's friend)"),
        ("Anna and me, her dog Max", "Anna, me, Max (Anna's dog)"),
        ("Grandpa Joe, her dog Max", "Grandpa Joe, Max (her dog)"),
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


@pytest.mark.parametrize(
    ("ticked", "tagged", "note", "there"),
    [
        (None, (), "", ""),
        (None, ("TOM", "Emma Smith"), "", "Emma (our daughter), Tom (Emma's dad)"),
        (None, ("Rose Miller",), "Tom cried", "Tom (Emma's dad), Rose Miller"),
        (None, ("Emma Smith", "Emma Jones"), "", "Emma Smith, Emma Jones"),
        (None, ("Mia",), "", "Mia"),
        (None, ("Tomas",), "", "Tomas"),
        (("Mia Lee", "Gone"), ("Tom",), "Emma", "Mia Lee"),
        (("Emma Smith", "Rose"), ("Emma Smith", "Rose", "Al"), "", "Emma (our daughter), Rose"),
        ((), ("Tom",), "Emma", ""),
    ],
)
def test_ticks_say_who_is_in_a_photo_or_else_its_file_and_note_do(ticked, tagged, note, there):
    assert spelled(present(ticked, tagged, note, cast_of("our daughter Emma, her dad Tom, Mia Lee, Mia Wu"))) == there
