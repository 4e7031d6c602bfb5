import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vistdesk.library.search import snippet
from vistdesk.library.store import Library
from vistdesk.story.edits import with_note, with_title

TITLES = ["Zoë in Tromsø", "Straße nach Łódź", "Ἀθήνα AND more", "我们在冰島的夏天", 'The "near" side', "Number 1"]


@pytest.fixture
def library(draft, copies):
    library = Library()
    for title in TITLES:
        library.add(with_title(draft, title), copies)
    return library


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("zoe TROMSO", [1]),
        ("Zoe\u0308", [1]),
        ("tro", [1]),
        ("strasse lodz", [2]),
        ("αθηνα", [3]),
        ("AND", [3]),
        ("冰島", [4]),
        ('"near', [5]),
        ("NEAR(the side)", [5]),
        ("zoe OR lodz", []),
        ("terms:zoe", []),
        ("*", []),
        ("1", [1, 6]),
        ("#4", [4]),
        ("9" * 30, []),
        ("  ", [6, 5, 4, 3, 2, 1]),
    ],
)
def test_what_a_query_finds(library, query, found):
    assert library.find(query) == found


@pytest.mark.parametrize(
    ("title", "query", "hit"),
    [
        ("京都から東へ", "東京", None),
        ("夏の東京旅行", "東京", "東京"),
        ("我们在冰島的夏天看到了很多很多的海鹦", "们在冰島的夏天看到了很多很多的", "们在冰島的夏天看到了很多很多的"),
        ("ไปเที่ยวทะเลกัน", "ทะเล", "ทะเล"),
        ("ガラス", "カラス", None),
        ("서울에서", "서울", "서울에서"),
        ("दुनिया", "दिन", None),
        ("अच्छा दिन", "दिन", "दिन"),
        ("رِحْلَة", "رحلة", "رِحْلَة"),
        ("שָׁלוֹם", "שלום", "שָׁלוֹם"),
        ("Happy😀day", "😀", "😀"),
        ("Happy 😎", "😀", None),
        ("We ❤️ Rome", "❤", "❤️"),
        ("🇫🇷🇮🇹", "🇮🇹", "🇮🇹"),
        ("Part a⑴", "a⑴", "a⑴"),
        ("Part b", "a⑴", None),
    ],
)
def test_words_of_every_script_are_found_whole_and_marked(draft, copies, title, query, hit):
    Library().add(with_title(draft, title), copies)
    marked = ["".join(title[slice(*span)] for span in e.title.hits) for e in Library().entries(query=query)]
    assert marked == ([hit] if hit else [])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow], max_examples=60)
@given(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("\"'*^():-+ ⑴½_"), max_size=12))
def test_no_query_is_an_error_and_a_title_finds_itself(library, draft, query):
    library.replace(1, with_title(draft, f"x {query}"))
    assert 1 in library.find(f"x {query}")
    assert [entry.id for entry in library.entries(query=query)] == library.find(query)


def test_the_index_follows_an_edit(library, draft):
    library.replace(1, with_note(draft, draft.moments[2].photo.id, "First time on skis"))
    assert library.find("zoe") == []
    (entry,) = library.entries(query="SKI")
    assert (entry.id, entry.snippet.text, entry.snippet.hits) == (1, "First time on skis", ((14, 18),))


def test_a_snippet_starts_near_its_hit_and_keeps_its_accents():
    found = snippet("Nothing here.\nAfter a long and windy walk we found a café.", "cafe")
    assert found.text == "…we found a café."
    assert [found.text[start:end] for start, end in found.hits] == ["café"]
