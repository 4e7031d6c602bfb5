import pytest

from models.training.knowledge import is_specific, is_told, merged
from vistdesk.method.bridge.knowledge import Knowledge, Triple, shipped_triples
from vistdesk.text.words import naming_stems

GRAPH = Knowledge(
    Triple(*text.split(" - "), count)
    for text, count in {
        "road - lead to - beach": 5,
        "road - cross - river": 1,
        "river - reach - beach": 9,
        "road - pass - farm": 9,
        "farm - overlook - beach": 9,
        "beach - draw - gulls": 2,
        "cake - follow - dinner": 1,
        "fire truck - spray - house": 1,
    }.items()
)


def links(*photos, gap=0, graph=GRAPH):
    return [link.text for link in graph.links([naming_stems(photo) for photo in photos], gap)]


@pytest.mark.parametrize(
    ("photos", "expected"),
    [
        (["Roads.", "A beach."], ["road - lead to - beach"]),
        (["A road.", "A beach.", "A river."], ["road - lead to - beach", "road - cross - river - reach - beach"]),
        (["A river.", "Gulls.", "A beach."], ["river - reach - beach - draw - gulls"]),
        (["A river.", "Gulls."], []),
        (["A road.", "Gulls.", "A river."], ["road - cross - river"]),  # and not three hops
        (["Dinner.", "A cake."], ["cake - follow - dinner"]),
        (["Dinner on a road.", "A cake on a beach."], ["road - lead to - beach"]),
        (["A road.", "A cake.", "A farm.", "A river."], ["road - pass - farm"]),
        (["A farm.", "A cake.", "A road."], ["road - pass - farm"]),
        (["A road by a beach.", "A beach."], []),
        (["A truck.", "A house."], []),
        (["A truck near a fire.", "A house."], ["fire truck - spray - house"]),
    ],
)
def test_one_or_two_hops_then_the_reverse_then_later_photos(photos, expected):
    assert links(*photos) == expected


def test_an_earlier_photo_can_show_the_middle_term_but_is_no_destination():
    assert links("A beach.", "A river.", "Gulls.", gap=1) == ["river - reach - beach - draw - gulls"]
    assert links("A beach.", "A road.", "A cake.", gap=1) == []


def test_the_users_own_come_first_in_any_script():
    graph = Knowledge([Triple("road", "lead to", "beach", 50), Triple("猫", "naps on", "the TV")])
    assert links("猫 on a road", "Our beach's tv", graph=graph) == ["猫 - naps on - the TV", "road - lead to - beach"]


@pytest.mark.parametrize(
    ("text", "specific"),
    [
        ("man - has - shirt", False),
        ("house - have - window", False),
        ("vase - sits on - table", False),
        ("boat - next to - dock", False),
        ("tree - grow behind - pole", False),
        ("palm trees - surround - pool", False),
        ("lobby - lead to - room", False),
        ("woman - ride - horse", False),
        ("dog - lick - left hand", False),
        ("horse - pull - cart", True),
    ],
)
def test_relations_that_tell_nothing_are_left_out(text, specific):
    assert is_specific(Triple(*text.split(" - "))) == specific


def test_a_relation_is_told_if_its_sentence_names_both_things():
    told = ("The old horses hauled a cart uphill.", "We left the horses and walked on.")
    assert [is_told("horse - pull - hay cart", sentence) for sentence in told] == [True, False]


def test_wordings_of_one_pair_are_counted_together():
    triples = [Triple("horses", "drag", "cart", 1), Triple("horse", "pull", "carts", 3), Triple("gun", "hit", "can", 9)]
    assert merged(triples) == [Triple("horse", "pull", "carts", 4)]


def test_the_shipped_graph_is_specific_and_links_everyday_things():
    assert all(is_specific(triple) and triple.count for triple in shipped_triples())
    assert links("A tractor.", "A wagon.", graph=Knowledge(shipped_triples()))


def test_no_shipped_link_hides_one_of_the_users():
    graph = Knowledge([Triple("horse", "pull", "cart", 9), Triple("cart", "follows", "horse")])
    assert links("A horse.", "A cart.", graph=graph) == ["cart - follows - horse", "horse - pull - cart"]
