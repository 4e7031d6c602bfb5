from dataclasses import replace

import pytest

from vistdesk.method.write.critic import Critic, idleness
from vistdesk.method.write.prompts import Brief, Shown
from vistdesk.method.write.tasks import Want

BRIEF = Brief((Shown("A dog on a beach."),), "beach day")


def critic(others=(), given=(), named="", want=None, **brief):
    return Critic(replace(BRIEF, **brief), want or Want(seen="A dog on a beach."), others, given, named)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("We walked the dog along the beach.", []),
        ("We walked along the", ["breaks off"]),
        ("", ["breaks off"]),
        ("We swam. and left.", ["is two sentences"]),
        ("A group of people swam.", ["reads as a caption"]),
        ("Then I swam.", ["is in another voice"]),
        ("We swam with Tom.", ["invents a name or a number"]),
        ("We swam for 20 minutes.", ["invents a name or a number"]),
        ("We swam with our cousins.", ["is tactless"]),
        ("One of us got a concussion.", ["is tactless"]),
        ("We swam and\\a dog did.", ["has a stray sign"]),
        ("We swam with the dog (our dog).", ["has a stray sign"]),
        ("We ate.", ["repeats a sentence"]),
    ],
)
def test_faults(text, found):
    assert critic(["We ate."]).faults(text) == found


@pytest.mark.parametrize(
    ("named", "right", "wrong"),
    [
        ("Maya (my sister)", "We met Maya.", "We met my sister."),
        ("Dr. Maya St. Ives", "We met Dr. Maya in St. Ives.", "We met Dr. Maya."),
        ("Tom, 小明", "We met Tom and 小明.", "We met Tom."),
        ("Åsa, Дима", "We met Åsa and Дима.", "We met Åsa."),
        ("मुंबई", "We saw मुंबई.", "We saw बई म."),
    ],
)
def test_names_must_appear_as_typed_in_any_script(named, right, wrong):
    assert [critic(named=named).faults(text) for text in (right, wrong)] == [[], ["leaves out a name or a number"]]


@pytest.mark.parametrize(
    ("given", "text", "found"),
    [
        ("to dance", "We danced all night.", []),
        ("gets tired", "We were getting hungry.", ["leaves out an idea"]),
        ("looks up", "We looked up at the dome.", []),
        ("takes off", "We thanked the pilots.", ["leaves out an idea"]),
        ("to thank Aunt Bea", "We thanked Aunt Bea.", []),
        ("we climbed 300 steps", "We climbed the steps.", ["leaves out a name or a number"]),
        ("Boat - Takes us to - Island", "Then the boat took us over to the island.", []),
    ],
)
def test_a_pinned_idea_or_a_note_must_show(given, text, found):
    assert critic(given=[given]).faults(text) == found


@pytest.mark.parametrize(
    ("text", "note", "found"),
    [
        ("We had fun together.", "", ["is tactless"]),
        ("We stood together!", "", ["is tactless"]),
        ("We stood quietly together.", "", []),
        ("We laughed at his stories.", "we laughed at his stories", []),
    ],
)
def test_a_solemn_day_has_no_party_mood_unless_the_user_gives_it(text, note, found):
    assert critic(given=[note], tone="quiet").faults(text) == found


@pytest.mark.parametrize(
    ("voice", "text", "named", "kept"),
    [
        ("I", "I saw our dog.", "", True),
        ("they", "They saw our dog.", "", False),
        ("we", "We took my dog.", "", False),
        ("we", "We took my dog Rex.", "Rex (my dog)", True),
    ],
)
def test_the_voice_is_kept(voice, text, named, kept):
    assert (not critic(named=named, voice=voice).faults(text)) == kept


def test_a_banned_idea_or_a_refused_sentence_is_a_fault_but_the_photos_own_words_are_not():
    judge = critic(want=Want(banned=("to feed the dog",), refused=("The dog ran.",), seen="A dog."))
    assert [judge.faults(text) for text in ("We were feeding it.", "The dog ran.", "The dog slept.")] == [
        ["tells a banned idea"],
        ["repeats a sentence"],
        [],
    ]


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("The dog was", "The cake was"),
        ("It was", "We loved"),
        ("Soon Rex ran", "Soon Tom ran"),
        ("Soon Rex ran", "Soon it ran"),
        ("Soon the dog and its ball were", "Soon the dog and the dog were"),
        ("Soon the dog was glad", "Soon the dog was glad."),
    ],
)
def test_the_critic_steers_a_sentence_before_it_is_finished(better, worse):
    want = Want(seen="A dog.", denies=lambda word: word in ("cake", "dog"))
    judge = critic(["We loved the sand."], named="Rex", want=want)
    assert judge.cost(better) < judge.cost(worse)


def test_a_denied_word_costs_as_soon_as_it_is_drawn():
    judge = critic(want=Want(denies=lambda word: word == "car"))
    assert judge.cost("The carousel") < judge.cost("The car") == judge.cost("The car was")


def test_an_ideas_words_are_priced_unless_a_photo_or_the_owner_bears_them_out():
    def price(text, given=()):
        guessing = Critic(BRIEF, Want(), (), given, ideas=["to feed the dog"])
        return guessing.cost(text) - Critic(BRIEF, Want(), (), given).cost(text)

    assert price("We stopped to feed the dog.") > 0
    assert price("We walked the dog.") == price("We stopped to feed the dog.", ["to feed the dog"]) == 0


def test_ideas_that_fit_any_photo_or_repeat_themselves_are_priced():
    assert idleness("to knead the clay, to wet the hands") == 0
    assert idleness("to find the clay, to wet the hands") > 0
    assert idleness("to knead the clay, to wet the clay") > 0


def test_a_long_sentence_that_has_missed_a_name_may_end():
    def price_of_ending(text):
        return critic(named="Idris").cost(text + ".") - critic(named="Idris").cost(text)

    assert price_of_ending("Our son turned seven") > 10
    assert (
        price_of_ending("Our son turned seven and had a party with all of the children from his class at school") == 0
    )


def test_a_name_is_rewarded_from_its_first_token():
    costs = [critic(named="Idris").cost(f"Our son {word}") for word in ("Idris", "Id", "is")]
    assert costs[0] <= costs[1] < costs[2]


def test_the_share_of_a_note_that_is_left_out():
    note = critic(given=["The moat flooded"])
    assert [note.untold(text) for text in ("Our moat flooded.", "It flooded.", "We dug.")] == [0, 0.5, 1]
    assert critic().untold("We dug.") == 0


@pytest.mark.parametrize(
    ("closes", "given", "found"),
    [(True, [], []), (False, [], ["ends the day early"]), (False, ["a swim to finish the day"], [])],
)
def test_only_the_last_sentence_ends_the_day_unless_the_owner_says_so(closes, given, found):
    assert Critic(BRIEF, Want(), (), given, closes=closes).faults("A swim was a good way to finish the day.") == found


def test_an_idea_is_not_rewarded_for_being_the_first_word():
    judge = critic(given=["to hear the music"])
    assert judge.cost("We heard music") < judge.cost("Hearing") == judge.cost("We")


def test_a_sign_is_not_stray_if_the_owner_typed_it():
    assert critic(given=["we swam (briefly)"]).faults("We swam (briefly).") == []


@pytest.mark.parametrize(
    ("text", "parted"),
    [
        ("Tom showed Mia and Zoe to my brother.", True),
        ("Tom met my brother Mia and Zoe.", True),
        ("Tom, Mia and Zoe met our cousins.", True),
        ("My brother Tom met our cousins Mia and Zoe.", False),
        ("Tom, my brother, met Mia and Zoe.", False),
        ("Tom met Mia and Zoe.", False),
    ],
)
def test_a_relation_stays_with_its_name(text, parted):
    found = critic(named="Tom (my brother), Mia (our cousin), Zoe (our cousin)").faults(text)
    assert ("parts a relation from its name" in found) == parted


@pytest.mark.parametrize(
    ("text", "voice", "changed"),
    [
        ("My brother Åke swam.", "we", True),
        ("We swam with our friend Åke.", "we", True),
        ("They swam with their cousin Mia.", "we", True),
        ("We swam with his cousin Zoe.", "we", True),
        ("They swam with their cousin Mia.", "they", False),
        ("My brother-in-law Åke and our little cousin Mia swam.", "we", False),
        ("We swam with her dad Tom and my friend Bo.", "we", False),
        ("We swam with our son Min-jun.", "we", False),
        ("We swam with our cousins Mia and Zoe.", "we", False),
    ],
)
def test_a_relation_is_the_one_that_was_given(text, voice, changed):
    people = "Åke (my brother-in-law), Mia (our cousin), Tom (Mia's dad), Zoe, Min-jun (our son)"
    found = critic(named=people, given=["my friend Bo came"], voice=voice).faults(text)
    assert ("changes a relation" in found) == changed
