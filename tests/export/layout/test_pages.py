"""Whatever the photos and the words, a page is sound."""

from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.camera import FLORENCE, ROME, SIENA
from vistdesk.album.photo import WHOLE, Photo
from vistdesk.export.document import Document, Part, Passage
from vistdesk.export.job import Paper
from vistdesk.export.layout import chat, typeset
from vistdesk.export.layout.book import book_pages
from vistdesk.export.layout.collage import collage
from vistdesk.export.layout.covers import cover_picture
from vistdesk.export.layout.crops import Subject, crop, subject_of
from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.lines import Ruler, curled
from vistdesk.export.layout.page import Page, Rect
from vistdesk.export.layout.route import route_page
from vistdesk.export.layout.sheets import Sheets
from vistdesk.export.layout.themes import THEMES
from vistdesk.export.painting import lettering, painted
from vistdesk.export.pictures import Picture

WORDS = f"a we the harbour extraordinarily WWWWWW Привет 東京の夜 רחלה it's {'Llanfair' * 12}".split()
RULER = Ruler(typeset.widths)


def kit_of(subjects, theme="classic"):
    return Kit(THEMES[theme], RULER, subjects, THEMES[theme].inside, THEMES[theme].align)


def picture(name, width=3000, height=2000, **facts):
    return Picture(Photo(name, "", width, height, **facts), Path(), name)


def plain(*pictures):
    passages = tuple(Passage(each, (), ("We went on.",)) for each in pictures)
    return Document("A Day", "", (Part("", "", passages),)), kit_of({each.name: Subject() for each in pictures})


def random_book(seed):
    chance, subjects = Random(seed), {}

    def text(longest, odds=1):
        length = chance.choice([min(chance.randint(1, 120), longest)] * 3 + [chance.randint(1, longest), longest])
        words = chance.sample(WORDS, chance.randint(1, 6))
        return " ".join(chance.choices(words, k=length))[:length].strip() * (chance.random() < odds)

    def face():
        left, top, side = chance.uniform(0, 0.8), chance.uniform(0, 0.8), chance.uniform(0.03, 0.2)
        return left, top, left + side, top + side

    def another():
        shape = chance.choice([4 / 3, 3 / 4, 3 / 2, 2 / 3, 1, 16 / 9, *(10 ** chance.uniform(-1, 1) for _ in range(2))])
        side, name = chance.choice([200, 900, 4000]), f"Photo {len(subjects)}"
        faces = tuple(face() for _ in range(chance.randint(0, 3)))
        around = (*np.min([*faces, face()], axis=0)[:2], *np.max([*faces, (0, 0, 1, 1)], axis=0)[2:])
        subjects[name] = Subject(faces, worth=chance.random(), content=chance.choice([WHOLE, around]))
        return picture(name, round(side * shape), side)

    def passage():
        companions = tuple(another() for _ in range(chance.choice([0, 0, 0, 1, 2, 3])))
        return Passage(another(), companions, (text(2001),), text(230, 0.5), full_page=chance.random() < 0.2)

    count = chance.randint(1, 2)
    parts = tuple(
        Part(text(200, count - 1), text(60, count - 1), tuple(passage() for _ in range(chance.randint(1, 5))))
        for _ in range(count)
    )
    document = Document(text(200), text(200, 0.5), parts, text(1000, 0.3))
    cover = chance.choice([None, *(each for passage in document.passages for each in passage.pictures)])
    return replace(document, cover=cover), kit_of(subjects, chance.choice(list(THEMES)))


def check(page, kit):
    paper = Rect(0, 0, page.width, page.height)
    assert all(paper.holds(item.rect) for item in page.items)
    on_paper = [item for item in page.items if not getattr(item, "shade", None)]
    assert not any(a.rect.overlaps(b.rect) for a, b in combinations(on_paper, 2))
    for words in page.words:
        assert all(kit.ruler.width(line, words.style) <= 1.03 * words.rect.width for line in words.lines)
    for frame in page.frames:
        left, top, right, bottom = frame.crop
        shown = frame.picture.shape * (right - left) / (bottom - top)
        assert frame.rect.width / frame.rect.height == pytest.approx(shown, rel=0.002)
        assert frame.rect.grown(0.01).holds(frame.where(kit.subjects[frame.picture.name].content))
        for face in map(frame.where, kit.subjects[frame.picture.name].faces):
            assert not (frame.shade and any(words.rect.overlaps(face) for words in page.words))


def told_in(pages):
    return "".join(line for page in pages for words in page.words for line in words.lines).replace(" ", "")


@pytest.mark.parametrize("seed", range(60))
def test_nothing_in_a_book_overlaps_is_cut_off_or_is_under_40_mm(seed):
    document, kit = random_book(seed)
    pages = book_pages(document, kit, get_args(Paper)[seed % 4])
    for page in pages:
        check(page, kit)
        for frame in page.frames:  # only a panorama is narrower, since it is whole
            short, long = sorted((frame.rect.width, frame.rect.height))
            assert short > 39.99 or long >= 170
    assert {frame.picture.name for page in pages for frame in page.frames} == set(kit.subjects)
    assert all(curled(passage.text).replace(" ", "") in told_in(pages) for passage in document.passages)


@pytest.mark.parametrize("seed", range(20))
def test_nothing_for_a_chat_overlaps_or_is_cut_off(seed):
    document, kit = random_book(seed)
    cards, strips = chat.cards(document, kit), chat.strips(document, kit)
    for page in (*cards, *strips, *collage(document, kit)):
        check(page, kit)
    assert (len(cards), len(strips)) == (len(document.passages), len(document.parts))
    assert all(
        {frame.picture.name for page in pages for frame in page.frames} == set(kit.subjects)
        for pages in (cards, strips)
    )


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("text", [" ".join(WORDS * 3), " ".join(["רחלה ב Rome היום!"] * 9)])
def test_words_are_drawn_where_the_layout_has_them(theme, text):
    block = kit_of({}, theme).words(text, THEMES[theme].body, 80)
    left, top, right, bottom = lettering(Page(120, block.height + 40, "", block.at(20, 20)), 4).getbbox()
    assert (
        Rect(20, 20, 80, block.height).grown(1).holds(Rect(left / 4, top / 4, (right - left) / 4, (bottom - top) / 4))
    )
    assert (bottom - top) / 4 > block.height - 6


@given(st.lists(st.sampled_from(WORDS[:4]), min_size=3, max_size=40), st.integers(45, 150), st.booleans())
def test_no_last_word_is_stranded(words, width, even):
    assert " " in RULER.lines(" ".join(words), THEMES["classic"].body, width, even=even)[-1]


def test_quotation_marks_are_curled():
    assert curled("""She said "it's 'ours'" in '99 ("really").""") == "She said “it’s ‘ours’” in ’99 (“really”)."


def test_a_crop_moves_to_keep_the_content_and_is_refused_if_it_cannot():
    assert crop(2, 1, Subject(content=(0.8, 0.2, 1.0, 0.5))) == (0.5, 0, 1, 1)
    assert (crop(2, 1.99, Subject()), crop(2, 2, Subject())) == (None, WHOLE)


def test_real_faces_are_found(shared, copies):
    with Image.open(shared / "albums" / "costume-photo-shoot" / "01.jpg") as portrait:
        portrait.save(copies / "a.jpg")
        faces = subject_of(Picture(Photo("a", "", *portrait.size), copies, "Photo 1")).faces
    assert any(left < 0.6 < right and top < 0.4 < bottom for left, top, right, bottom in faces)


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("chosen", [False, True])
def test_the_cover_does_not_come_again_overleaf(count, chosen):
    document, kit = plain(*(picture(str(i)) for i in range(count)))
    cover, first, *_ = book_pages(replace(document, cover=document.passages[0].picture if chosen else None), kit, "a4")
    assert cover.frames[0].picture.name == "0" or not chosen
    assert cover.frames[0].picture not in [frame.picture for frame in first.frames]


def test_a_photo_fills_its_page_if_asked_and_a_coarse_one_is_otherwise_kept_small():
    document, kit = plain(*(picture(str(i), 300, 200) for i in range(6)))
    assert max(frame.rect.width for page in book_pages(document, kit, "a4") for frame in page.frames) < 140
    first, *others = document.passages
    asked = replace(document, parts=(Part("", "", (replace(first, full_page=True), *others)),))
    assert book_pages(asked, kit, "a4")[1].frames[0].rect[2:] == pytest.approx((210, 140))
    roomy = kit_of(dict.fromkeys(kit.subjects, Subject(content=(0.4, 0, 0.6, 1))))
    assert book_pages(asked, roomy, "a4")[1].frames[0].rect == (0, 0, 210, 297)


@pytest.mark.parametrize("paper", get_args(Paper))
@pytest.mark.parametrize("size", [(200, 200), (500, 333)])
def test_a_coarse_album_still_fills_its_pages(paper, size):
    document, kit = plain(*(picture(str(i), *size) for i in range(6)))
    for page in book_pages(document, kit, paper)[1:-1]:
        assert sum(frame.rect.area for frame in page.frames) > 0.33 * page.width * page.height


@pytest.mark.parametrize("paper", get_args(Paper))
@pytest.mark.parametrize("size", [(200, 1400), (1400, 200), (200, 800), (800, 200)])
def test_a_panorama_is_whole_and_long_even_on_the_cover(paper, size):
    document, kit = plain(picture("0", *size), picture("1", *size))
    for page in book_pages(document, kit, paper):
        check(page, kit)
        assert all(min(frame.rect[2:]) > 39.99 or max(frame.rect[2:]) >= 170 for frame in page.frames)


def test_a_photo_on_its_side_is_not_the_cover(copies):
    view = np.random.default_rng(0).integers(0, 200, (16, 16, 3), np.uint8)
    view[:6] = 170, 200, 240
    for name, turn in (("a", 90), ("b", 0)):
        Image.fromarray(view).resize((320, 320)).rotate(turn).save(copies / f"{name}.jpg")
    turned, upright = (Picture(Photo(name, "", 320, 320), copies, name) for name in "ab")
    document, _ = plain(picture("0"), picture("1"), turned, upright)
    assert subject_of(upright).clarity > subject_of(turned).clarity + 0.5
    assert cover_picture(document, kit_of({each.name: subject_of(each) for each in (turned, upright)})) == upright


def test_a_book_of_one_photo_has_it_facing_its_words():
    _, left, right, _ = book_pages(*plain(picture("0")), "landscape")
    assert told_in([left]) == "Wewenton."
    assert right.frames[0].rect.width > 250


@pytest.mark.parametrize("theme", THEMES)
def test_a_photo_of_the_papers_colour_has_an_edge(copies, theme):
    kit = kit_of({}, theme)
    Image.new("RGB", (60, 60), kit.colours.paper).save(copies / "a.jpg")
    frame = kit.within(Picture(Photo("a", "", 60, 60), copies, "a"), Rect(0, 0, 60, 60))
    grey = np.asarray(painted(Page(120, 120, kit.colours.paper, (frame,)), 10).convert("L"), int)
    assert abs(grey[300, 600] - grey[300, 700]) > 30
    assert np.ptp(grey[:590, :590]) < 4  # and none where it runs off the page


@pytest.mark.parametrize(("height", "margin"), [(3000, 0), (3400, 7)])
def test_all_cards_of_a_set_bleed_or_none_does(height, margin):
    cards = chat.cards(*plain(picture("0", 2000, 3000), picture("1"), picture("2", 2000, height)))
    assert [card.frames[0].rect.x for card in cards] == pytest.approx([margin] * 3)


def test_a_small_collage_has_each_sentence_under_its_photo():
    [page] = collage(*plain(*map(picture, "01234")))
    under = [[w.lines for w in page.words if w.rect.overlaps(frame.rect.moved(0, 3))] for frame in page.frames]
    assert under == [[("We went on.",)]] * 5


def test_a_collage_of_forty_has_every_photo_and_sentence():
    document, kit = plain(*(picture(str(i)) for i in range(40)))
    passages = tuple(
        replace(each, sentences=(f"We went on to stop {i}, and sat.",)) for i, each in enumerate(document.passages)
    )
    [page] = collage(replace(document, parts=(Part("Up", "", passages[:9]), Part("Down", "", passages[9:]))), kit)
    assert len(page.frames) == 40
    check(page, kit)
    for frame, passage in zip(page.frames, passages, strict=True):
        [under] = (words for words in page.words if words.rect.overlaps(frame.rect.moved(0, 3)))
        assert " ".join(under.lines) == passage.text
    assert max(frame.rect.area for frame in page.frames) > 3 * min(frame.rect.area for frame in page.frames)
    assert page.height < 2.5 * page.width


@pytest.mark.parametrize("best", "024")
def test_a_strip_enlarges_the_best_photo(best):
    document, _ = plain(*map(picture, "01234"))
    [page] = chat.strips(document, kit_of({name: Subject(worth=0.8 if name == best else 0.4) for name in "01234"}))
    assert [frame.picture.name for frame in page.frames if frame.rect.width > 90] == [best]


@cache
def map_of(*stops):
    document, kit = plain(*(picture(str(i), place=town, position=where) for i, (town, where) in enumerate(stops)))
    return route_page(document, Sheets(kit, 210, 297))


def test_a_map_shows_towns_and_nothing_finer():
    stops = ("Rome", ROME), ("Siena", SIENA), ("Florence", FLORENCE)
    page = map_of(*stops)
    assert page == map_of(*((town, (north + 0.02, east - 0.02)) for town, (north, east) in stops))
    rome, siena, florence = (next(words.rect for words in page.words if words.lines == (town,)) for town, _ in stops)
    assert rome.y > siena.y > florence.y
    assert not any(a.rect.overlaps(b.rect) for a, b in combinations(page.words, 2))
    assert map_of(("Rome", ROME), ("Rome", (41.9, 12.45))) is None


def test_a_map_crosses_the_date_line_and_has_land_and_sea():
    page, theme = map_of(("Auckland", (-36.85, 174.76)), ("Apia", (-13.83, -171.76))), THEMES["classic"]
    auckland, apia = (
        next(words.rect for words in page.words if words.lines == (town,)) for town in ("Auckland", "Apia")
    )
    assert auckland.x < apia.x
    pixels = np.asarray(lettering(page, 2).convert("RGB"))
    land, sea = ((pixels == tuple(bytes.fromhex(colour[1:]))).all(axis=2).sum() for colour in (theme.land, theme.water))
    assert 500 < land < sea / 10
