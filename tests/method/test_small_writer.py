import numpy as np
import pytest

from vistdesk.method.write.prompts import Beat, Brief, Draft, Matter, Shown, sentence_prompt
from vistdesk.method.write.small import SmallWriter
from vistdesk.method.write.tasks import Line, Want

BRIEF = Brief((Shown("A dog.", ("beach",)), Shown("A boat."), Shown("A gull.")), "beach day")
SOUND = "The dog led the way."


class Completer:
    """Each answer is for one request, in turn: a draft, or some texts from the likeliest down."""

    def __init__(self, *answers):
        self.answers, self.searches = list(answers), []

    def complete(self, requests, seed=0):
        self.searches.append((requests, seed))
        answers = (self.answers.pop(0) for _ in requests)
        return [[a] if isinstance(a, Draft) else [Draft(t, -1 - i / 1000) for i, t in enumerate(a)] for a in answers]


class Meanings:
    def embed(self, texts):
        return np.array([[1.0, 0] if "swim" in text or "dip" in text else [0, 1.0] for text in texts])


def writer(model):
    return SmallWriter(model, Meanings(), lambda draft: 1.0 * ("wet" in draft.text))


def written(model, beat=None, want=None):
    lines = [Line(beat or Beat(1), "", want or Want())]
    (drafts,) = writer(model).sentences(BRIEF, lines, pictures=None)
    return [draft.text for draft in drafts]


def test_a_sound_draft_beats_a_likelier_faulty_one_and_no_runner_up_has_a_fault():
    model = Completer(["A man had a dog.", SOUND, "The dog ran ahead."])
    assert (written(model), len(model.searches)) == ([SOUND, "The dog ran ahead."], 1)


@pytest.mark.parametrize("faulty", [["We walked with Tom."], Draft("We walked and.", 0, finished=False)])
def test_a_fault_brings_more_drafts(faulty):
    model = Completer(faulty, [SOUND])
    assert written(model) == [SOUND]
    ((first,), seed), ((second,), other_seed) = model.searches
    assert (second.prompt, other_seed != seed) == (first.prompt, True)
    assert first.cost("We walked with Tom.") > first.cost(SOUND)


def test_the_ranker_chooses_among_the_sound_drafts_only():
    assert written(Completer([SOUND, "A man got wet.", "The dog got wet."])) == ["The dog got wet.", SOUND]


def test_drafts_without_the_path_compete_with_those_that_follow_it():
    model = Completer([SOUND], ["The dog got wet."])
    assert written(model, Beat(1, ideas=("to lead",))) == ["The dog got wet.", SOUND]
    assert ["to lead" in request.prompt for request in model.searches[0][0]] == [True, False]


def test_leaving_a_name_out_is_better_than_inventing_one():
    model = Completer(*[["Maya walked with Tom.", SOUND]] * 3)
    assert written(model, Beat(1, people="Maya")) == [SOUND]


def test_if_every_draft_has_a_fault_the_least_faulty_stands():
    assert written(Completer(["We walked with Tom."], *[["A man walked with Tom"]] * 2)) == ["We walked with Tom."]


def test_a_banned_idea_is_not_told_in_other_words():
    assert written(Completer(["We went for a dip."]))[0] == "We went for a dip."
    assert written(Completer(["We went for a dip."], [SOUND]), want=Want(banned=("to swim",))) == [SOUND]


def test_a_sentence_follows_from_those_before_and_repeats_none_after():
    model = Completer(["The gull stayed.", SOUND], [SOUND, "A boat came by."])
    lines = [Line(Beat(1), "Old.", Want()), Line(Beat(2), "Old.", Want()), Line(Beat(3), "The gull stayed.")]
    drafts = writer(model).sentences(BRIEF, lines, pictures=None)
    assert [best.text for best, *_ in drafts] == [SOUND, "A boat came by."]
    assert model.searches[1][0][0].prompt == sentence_prompt(BRIEF, [(Beat(1), SOUND)], Beat(2))


def test_a_hard_name_goes_in_as_a_plain_one_and_comes_back_as_typed():
    model = Completer(["Robin led the way."])
    assert written(model, Beat(1, people="Zoë")) == ["Zoë led the way."]
    assert ("Robin" in model.searches[0][0][0].prompt, len(model.searches)) == (True, 1)


def test_bridges_share_a_search_and_only_one_that_misses_its_idea_gets_another():
    model = Completer(["We moved on."], ["Bo drove us home."], ["It was time to rest."])
    gaps = [(Matter(1, "idea", "to rest"), Want()), (Matter(2, "about", "Bo drove"), Want())]
    drafts = writer(model).bridges(BRIEF, [(Beat(1), SOUND)], gaps, [])
    assert [best.text for best, *_ in drafts] == ["It was time to rest.", "Bo drove us home."]
    assert [len(requests) for requests, _ in model.searches] == [2, 1]


def test_ideas_are_read_without_one_that_was_cut_off():
    model = Completer(["to pack, to drive; to rest"], Draft("to row; gets wet, to dr", 0, finished=False))
    ideas = writer(model).ideas(BRIEF, [1, 2])
    assert ideas == [(["to pack", "to drive"], ["to rest"]), (["to row"], ["gets wet"])]


def test_a_users_text_cannot_add_a_line_to_the_prompt():
    def prompt(text):
        brief = Brief((Shown(text),), text, earlier=text)
        return sentence_prompt(brief, [(Beat(1), text)], Beat(2, note=text, people=text, pinned=(text,)))

    assert prompt("hello\nTitle: more") == prompt("hello Title: more")


def test_one_draft_is_heard_with_the_users_own_names():
    model, heard = Completer(["Robin led the dog."], [SOUND]), []
    written(model, Beat(1, people="Zoë", ideas=("to run",)), Want(hear=heard.append))
    first, second = model.searches[0][0]
    first.hear("Robin led")
    assert (heard, second.hear) == (["Zoë led"], None)


@pytest.mark.parametrize("where", [{"place": "Rome"}, {"sight": "Rome"}])
def test_a_town_or_a_sight_is_no_part_of_the_first_name(where):
    right, parted = "We saw Rome with my brother Tom.", "Tom showed Rome to my brother."
    assert written(Completer(*[[parted, right]] * 3), Beat(1, people="Tom (my brother)", **where)) == [right]
