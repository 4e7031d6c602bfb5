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
        ("my parents-in-law Meena and Suresh", "Meena (my parent-in-law), Suresh (my parent-in-law)"),
        ("my sisters Ana, Bea and Cleo", "Ana (my sister), Bea (my sister), Cleo (my sister)"),
        ("my sisters Ana, Bea, and Cleo, Tom", "Ana (my sister), Bea (my sister), Cleo (my sister), Tom"),
        ("my sisters Ana and Bea, and Tom", "Ana (my sister), Bea (my sister), Tom"),
        ("my sisters Ana, Bea and Grandpa Joe", "Ana (my sister), Bea (my sister), Grandpa Joe"),
        ("my sisters (Ana, Bea), Tom", "Ana (my sister), Bea (my sister), Tom"),
        ("my sisters: Ana and Bea", "Ana (my sister), Bea (my sister)"),
        ("Ana and Bea (my sisters), Tom", "Ana (my sister), Bea (my sister), Tom"),
        ("Ana and Bea, my sisters", "Ana (my sister), Bea (my sister)"),
        ("my parents Meena and Suresh and Tom", "Meena (my parent), Suresh (my parent), Tom"),
        ("my brothers in law Al and Bo", "Al (my brother-in-law), Bo (my brother-in-law)"),
        ("my friends from work Al and Bo", "Al (my friend from work), Bo (my friend from work)"),
        ("my aunties Jo and Flo", "Jo (my auntie), Flo (my auntie)"),
        ("our puppies Rex+Max", "Rex (our puppy), Max (our puppy)"),
        ("our children Al and Alan", "Al (our child), Alan (our child)"),
        ("Cousins Mia and Zoe", "Mia (cousin), Zoe (cousin)"),
        ("my boss Al and Bo", "Al (my boss), Bo"),
        ("my sis Ana and Bo", "Ana (my sis), Bo"),
        ("my friends Ana and Bo and me", "Ana (my friend), Bo (my friend), me"),
        ("my friends Ana and Bo and the kids", "Ana (my friend), Bo (my friend), the kids"),
        ("my aunt and uncle Jo and Al", "my aunt, uncle, Jo, Al"),
        ("Noor, our daughter, Tom", "Noor (our daughter), Tom"),
        ("my wife, Eleni", "Eleni (my wife)"),
        ("me, my wife, Tom", "me, my wife, Tom"),
        ("Tom, my wife and me", "Tom; my wife; me"),
        ("Tom and my wife", "Tom; my wife"),
        ("Tom, my parents", "Tom, my parents"),
        ("my wife and Tom", "my wife; Tom"),
        ("My Sister Ana", "Ana (my sister)"),
        ("My Best Friend Ana Lee", "Ana Lee (my best friend)"),
        ("MY SISTER ANA AND ME", "ANA (my sister), me"),
        ("our daughter noor", "noor (our daughter)"),
        ("my sisters ana and bea", "ana (my sister), bea (my sister)"),
        ("our 3 year old Noor", "Noor (our 3 year old)"),
        ("my friend Son", "Son (my friend)"),
        ("my friend from Rome", "my friend from Rome"),
        ("our dog walker", "our dog walker"),
        ("my sister (Ana)", "Ana (my sister)"),
        ("Ana - my sister, Bo: my son", "Ana (my sister), Bo (my son)"),
        ("Ana is my sister", "Ana (my sister)"),
        ("Ana my sister and Tom", "Ana (my sister), Tom"),
        ("my sister Ana (the bride)", "Ana (my sister, the bride)"),
        ("me (Lina) and Tom.", "Lina (me), Tom"),
        ("Tom, Ana, Tom (my son)", "Tom (my son), Ana"),
        ("the Smiths, My Linh, van Dijk", "the Smiths, My Linh, van Dijk"),
        ("Anna with her dog Max", "Anna, Max (Anna's dog)"),
        ("Anna, Max (Her dog)", "Anna, Max (Anna's dog)"),
        ("my wife's brother Al, his son Bo", "Al (my wife's brother), Bo (Al's son)"),
        (
            "our baby Sofia, my wife Eleni, Stavros (her godfather)",
            "Sofia (our baby), Eleni (my wife), Stavros (her godfather)",
        ),
        ("Ana, Bea and her dog Max", "Ana, Bea, Max (her dog)"),
        ("Grandpa Joe, her cousins Mia and Zoe", "Grandpa Joe, Mia (her cousin), Zoe (her cousin)"),
        ("my sisters Ana (5) and Bea (7)", "Ana (my sister, 5), Bea (my sister, 7)"),
        ("our Emma, 5, Tom", "Emma (5), Tom"),
        ("Grandpa Joe, his son Al", "Grandpa Joe, Al (Grandpa Joe's son)"),
        ("", ""),
    ],
)
def test_a_typed_line_becomes_a_cast(typed, read):
    assert spelled(cast_of(typed)) == read
    assert cast_of(read) == cast_of(typed)


def test_taking_someone_out_does_not_settle_a_pronoun():
    rest = cast_of("our baby Sofia, my wife Eleni, Stavros (her godfather)")[1:]
    assert cast_of(spelled(rest)) == rest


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
