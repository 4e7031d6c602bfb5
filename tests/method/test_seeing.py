"""The occasion and each photo's evidence, on a lexicon whose every entry has an axis of its own."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from tests.scripted import LEXICON, Scripted, tell
from vistdesk.method.protocols import Sight
from vistdesk.method.see import occasions
from vistdesk.method.see.lexicon import Lexicon, Occasion, shipped_lexicon
from vistdesk.method.see.themes import Themes
from vistdesk.story import edits
from vistdesk.story.evidence import evidence_of
from vistdesk.story.value import Settings

DAYS = (
    *(Occasion(text, "party") for text in ("birthday", "baby shower", "pool party", "housewarming")),
    Occasion("hen night", "party", named=False),
    *(Occasion(text, text, broad="outing") for text in ("hike", "zoo", "fair", "concert", "picnic")),
    Occasion("funeral", "loss", solemn=True),
)
FILLERS = ["x" + "".join(letters) for letters in product("bcdfghjkpq", repeat=3)]
WORDS = ("birthday cake", "balloon", "candle", "lantern", "table", *FILLERS, "boat")
WIDE = Lexicon(WORDS, np.eye(len(WORDS), dtype=np.float32), DAYS, np.eye(len(DAYS), dtype=np.float32))


def guessed(*alike):
    """From photos that look equally like these occasions, and like no other."""
    return occasions.from_photos(np.array([[0.2 * (day.text in alike) for day in DAYS]] * 2), WIDE)


def photo(*first):
    """It shows these almost equally well, and the other themes far less, in their order."""
    vector = np.linspace(-0.1, -0.2, len(WORDS))
    vector[[WORDS.index(word) for word in first]] = 0.05 - np.arange(len(first)) / 10_000
    return vector


@pytest.mark.parametrize(
    ("alike", "name"),
    [
        (["birthday"], "birthday"),
        (["birthday", "baby shower", "pool party", "housewarming"], "party"),
        (["hen night"], "party"),
        (["birthday", "hike", "zoo", "fair", "concert", "picnic"], "outing"),
    ],
)
def test_the_occasion_is_no_more_exact_than_the_photos_allow(alike, name):
    guess = guessed(*alike)
    assert (guess.occasion, guess.solemn, name in guess.others) == (name, False, False)
    assert guess.others[0] in alike or alike == [name]


def test_a_day_that_is_as_likely_solemn_as_not_is_solemn():
    assert (guessed("funeral").occasion, guessed("funeral", "fair").solemn) == ("funeral", True)


@pytest.mark.parametrize(
    ("typed", "looks_solemn", "solemn"),
    [
        ("", True, True),
        ("", False, False),
        ("Grandpa's funeral", False, True),
        ("Memorial Day picnic", False, False),
        ("Wedding", True, False),
        ("Mia's party", True, False),
        ("Sunday in Leeds", True, True),
        ("Dad's celebration of life", True, True),
    ],
)
def test_what_the_user_types_outranks_the_photos_if_it_tells_the_mood(typed, looks_solemn, solemn):
    assert occasions.is_solemn_day(typed, looks_solemn) == solemn


@pytest.mark.parametrize(("typed", "brief"), [("", ("funeral", "quiet")), ("a party", ("a party", "playful"))])
def test_solemn_photos_are_never_told_playfully(draft, scripted, copies, typed, brief):
    models = replace(scripted.models(), lexicon=replace(LEXICON, occasions=LEXICON.occasions[::-1]))
    tell(replace(draft, settings=Settings(tone="playful", occasion=typed)), models, copies)
    asked = scripted.asked("sentence") + scripted.asked("bridge") + scripted.asked("title")
    assert {(each.occasion, each.tone) for each, *_ in asked} == {brief}


@pytest.mark.parametrize(("typed", "known"), [("", "kite day"), ("Bo's party", "Bo's party")])
def test_the_captioner_knows_the_occasion(draft, copies, typed, known):
    heard = set()

    class Listening(Scripted):
        def see(self, pictures, occasion):
            heard.add(occasion)
            return super().see(pictures, occasion)

    tell(replace(draft, settings=Settings(occasion=typed)), Listening().models(), copies)
    assert heard == {known}


def test_typed_captions_give_the_occasion_and_no_photo_is_captioned(draft, scripted, copies):
    for moment in draft.moments:
        draft = edits.with_caption(draft, moment.photo.id, "funeral")
    (chapter,) = tell(draft, scripted.models(), copies).chapters
    assert (chapter.occasion.text, chapter.solemn, scripted.asked("see")) == ("funeral", True, [])


def test_a_tag_needs_a_second_witness():
    themes, alone = Themes(photo("birthday cake", "boat", "balloon"), WIDE), np.empty((0, len(WORDS)))
    assert themes.first[:3] == ("birthday cake", "boat", "balloon")
    assert themes.tags("A dog.", alone) == ()
    assert themes.tags("Balloons by a lantern and a cake.", alone) == ("balloon",)
    assert themes.tags("A dog.", np.array([photo("balloon")])) == ("birthday cake",)


def test_a_detail_is_believed_new_and_not_in_every_photo():
    themes = Themes(photo("birthday cake", "lantern", "candle", "table"), WIDE)
    said = "A cake with candles, a table, a boat, a unicorn and lanterns."
    assert themes.details(said, ["A cake."]) == ("lanterns", "candles")


def test_a_photo_denies_only_themes_that_rank_low():
    assert Themes(photo("birthday cake"), WIDE).beliefs("Cakes on a boat with a unicorn.") == {"cakes": 1, "boat": -1}


def test_the_caption_is_the_best_fitting_and_without_what_the_photo_denies(draft, copies):
    class TwoMinds(Scripted):
        def see(self, pictures, occasion):
            return [Sight(("Open Late.", "A bird is flying high.", "A kite is flying high near a cake."))] * 5

        def embed_texts(self, texts):
            return np.array([np.eye(768)[0] * (2 * ("Late" in text) + ("kite" in text)) for text in texts])

    assert tell(draft, TwoMinds().models(), copies).moments[0].caption.text == "A kite is flying high."


def test_the_writer_learns_what_the_photo_denies_unless_the_user_corrected_its_caption(draft, scripted, copies):
    story = tell(draft, scripted.models(), copies)
    story = tell(edits.with_caption(story, story.moments[0].photo.id, "A dog."), scripted.models(), copies)
    seen, *_, corrected = (want for *_, want in scripted.asked("sentence"))
    assert (seen.denies("cake"), seen.denies("kite"), corrected.denies("cake")) == (True, False, False)
    assert ("kite" in story.moments[0].tags, evidence_of(story.moments[0]).seen) == (True, "A dog.")


def test_the_shipped_vectors_are_those_of_the_lists():
    lexicon = shipped_lexicon()
    assert (len(lexicon.theme_vectors), len(lexicon.occasion_vectors)) == (len(lexicon.themes), len(lexicon.occasions))
    assert {each.solemn for each in lexicon.occasions if each.text == "funeral"} == {True}


def test_each_photo_is_shown_to_the_image_text_model_once_until_it_is_turned(draft, copies):
    class Counting(Scripted):
        def embed_photos(self, pictures):
            sizes.extend(picture.size for picture in pictures)
            return super().embed_photos(pictures)

    sizes, models = [], Counting().models()
    story = tell(draft, models, copies)
    assert sizes == [(64, 48)] * 5
    tell(story.with_moment(replace(story.moments[1], photo=story.photos[1].turned(1))), models, copies)
    assert sizes[5:] == [(48, 64)]
