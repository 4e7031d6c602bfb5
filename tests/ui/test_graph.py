"""Reading and steering the graph."""

from itertools import combinations

import pytest
from PySide6.QtTest import QTest

from tests.scripted import tell
from tests.ui.user import LEFT
from vistdesk.album.gathering import copied, gather
from vistdesk.library.relations.store import own_triples, save_triples
from vistdesk.library.store import Library
from vistdesk.method.bridge.knowledge import Triple
from vistdesk.story import edits
from vistdesk.story.value import Settings, new_story
from vistdesk.ui.graph.outline import in_plain_words
from vistdesk.ui.graph.scene import LabelItem, PictureItem


def show_full_graph(user):
    user.press("Ctrl+2")
    user.click(user.window.graph_view.full)
    user.window.graph_view.canvas.setFocus()


def point_at(user, item, click=QTest.mouseClick):
    canvas = user.window.graph_view.canvas
    canvas.ensureVisible(item)
    click(canvas.viewport(), LEFT, pos=canvas.mapFromScene(item.mapToScene(item.boundingRect().center())))


def nodes(user, place, kind):
    photo = user.session.story.moments[place].photo.id
    return [item for item in user.window.graph_view.canvas.nodes if (item.node.photo, item.node.kind) == (photo, kind)]


def test_the_graph_marks_the_path_and_no_labels_overlap(user, story):
    show_full_graph(user)
    items, graph = user.window.graph_view.canvas.nodes, story.chapters[0].graph
    assert {item.node for item in items if item.node.kind != "bridge"} == set(graph.nodes)
    assert {item.node.id for item in items if item.outlined and item.node.kind != "bridge"} == set(graph.path)
    assert not any(a.collidesWithItem(b) for a, b in combinations(items, 2))
    lefts = [nodes(user, place, "caption")[0].x() for place in range(5)]
    assert lefts == sorted(set(lefts))


def test_zoom_pan_and_fit(user):
    show_full_graph(user)
    canvas = user.window.graph_view.canvas
    for _ in range(5):
        user.press("+")
    assert canvas.transform().m11() > 2
    scrolled, middle = canvas.horizontalScrollBar().value(), canvas.viewport().rect().center()
    QTest.mousePress(canvas.viewport(), LEFT, pos=middle)
    QTest.mouseMove(canvas.viewport(), middle / 2)
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=middle / 2)
    assert canvas.horizontalScrollBar().value() > scrolled
    user.click(user.window.graph_view.fit)
    user.until(lambda: canvas.mapToScene(canvas.viewport().rect()).boundingRect().contains(canvas.sceneRect()))


def test_a_sentence_shows_its_nodes_and_a_node_its_sentence(user, story):
    user.press("End", user.window.length.slider)
    show_full_graph(user)
    view, graph, moment = user.window.graph_view, story.chapters[0].graph, story.moments[1]
    for place, expected in [
        (2, [graph.chosen(moment.photo.id, kind) for kind in ("before", "caption", "after")]),
        (3, [moment.bridge.idea] * 2),
    ]:
        view.sentences.scrollToItem(item := view.sentences.item(place))
        QTest.mouseClick(view.sentences.viewport(), LEFT, pos=view.sentences.visualItemRect(item).center())
        assert [item.node.text for item in view.canvas.nodes if item.lit] == expected
    point_at(user, nodes(user, 3, "after")[0])
    assert view.sentences.currentItem().text() == story.moments[3].sentence.text
    user.press("Left", view.canvas)
    assert view.sentences.currentItem().text() == story.moments[2].sentence.text


def test_pin_ban_and_a_typed_idea_move_the_path_at_once_and_the_sentence_follows(user):
    def taken():
        return next(item.node.text for item in nodes(user, 2, "before") if item.outlined)

    show_full_graph(user)
    view = user.window.graph_view
    point_at(user, item := next(item for item in nodes(user, 2, "before") if not item.outlined))
    idea = item.node.text
    user.click(view.pin)
    assert (taken(), view.pin.text()) == (idea, "Unpin")
    user.wait()
    assert idea in view.sentences.currentItem().text()
    user.press("B", view.canvas)
    assert (taken() != idea, view.ban.text()) == (True, "Unban")
    user.wait()
    assert idea not in view.sentences.currentItem().text()
    user.type(view.idea, "to <b>warm</b> up")
    assert taken() == "to <b>warm</b> up"
    user.wait()
    assert "to <b>warm</b> up" in view.sentences.currentItem().text()
    assert [user.session.history.text(i) for i in range(3)] == ["Pin Idea", "Ban Idea", "Add Idea"]


def test_other_weights_move_the_path_and_undo_brings_it_back(user, story):
    show_full_graph(user)
    view = user.window.graph_view
    user.press("Up" if view.weights.currentIndex() else "Down", view.weights)
    user.wait()
    graph = user.session.story.chapters[0].graph
    assert Library().get(1).weights == view.weights.currentData() != story.weights
    assert graph.path != story.chapters[0].graph.path
    assert {item.node.id for item in view.canvas.nodes if item.outlined and item.node.id} == set(graph.path)
    user.press("Ctrl+Z", view.canvas)
    assert (user.session.story, view.weights.currentData()) == (story, story.weights)


def test_relations_from_a_sheet_become_rivals_and_one_can_be_pinned(user, tmp_path):
    show_full_graph(user)
    view, sheet, idea = user.window.graph_view, tmp_path / "mine.csv", "kite - <b>climbs</b> into - 2"
    for row in ("kite,2", idea.replace(" - ", ",")):
        sheet.write_text(row)
        user.menu("Add Linking Ideas from").trigger()
        user.choose_file(sheet)
        user.until(lambda: "mine.csv, line 1" in user.warning)
    user.until(lambda: len(nodes(user, 1, "bridge")) == 3)
    user.wait()
    rivals = user.session.story.moments[1].bridge.rivals
    assert [(i.node.text, i.figures[1]) for i in nodes(user, 1, "bridge")] == [
        (rival.idea, f"{rival.perplexity:.0f}") for rival in rivals
    ]
    point_at(user, next(item for item in nodes(user, 1, "bridge") if item.node.text == idea))
    assert ("linking ideas that you added" in view.about.text(), view.ban.isEnabled()) == (True, False)
    user.click(view.pin)
    user.wait()
    assert idea in view.sentences.currentItem().text()
    assert [item.node.text for item in nodes(user, 1, "bridge") if item.outlined] == [idea]
    user.menu("Remove the Added Linking Ideas").trigger()
    assert own_triples() == ()
    save_triples([Triple("dog", "fetches", "ball")])
    user.press("Ctrl+Z", view.canvas)
    assert [triple.subject for triple in own_triples()] == ["dog", "kite"]


def labels(user):
    return [item.text for item in user.window.graph_view.canvas.items() if isinstance(item, LabelItem)]


def test_at_first_eight_photos_show_their_path_whole_and_unscaled(start, album, copies, scripted):
    story = tell(
        new_story(copied(gather(album(8)), copies).photos, Settings(people="Al, Bo")), scripted.models(), copies
    )
    Library().add(
        tell(edits.with_note(story, story.moments[1].photo.id, "Bo's turn"), scripted.models(), copies), copies
    )
    user = start(size=(1440, 900))
    user.press("Ctrl+2")
    canvas, graph = user.window.graph_view.canvas, user.session.story.chapters[0].graph
    user.until(lambda: canvas.mapToScene(canvas.viewport().rect()).boundingRect().contains(canvas.sceneRect()))
    assert canvas.transform().m11() == 1
    path = [node for node in graph.nodes if node.id in graph.path and node.kind not in ("theme", "end")]
    assert [item.node for item in canvas.nodes if item.node.kind != "bridge"] == path
    assert not any(item.figures for item in canvas.nodes)
    assert not any(a.collidesWithItem(b) for a, b in combinations(canvas.nodes, 2))
    for _ in range(2):
        assert {"Who: Bo", "Your note: Bo's turn"} <= set(labels(user))
        user.click(user.window.graph_view.full)


def test_a_click_on_a_photo_opens_its_other_ideas_and_one_can_be_pinned(user, story):
    def click_photo():
        point_at(user, next(i for i in canvas.items() if isinstance(i, PictureItem) and i.opens == moment.photo.id))

    user.press("Ctrl+2")
    canvas, moment = user.window.graph_view.canvas, story.moments[2]
    click_photo()
    assert [item.node.text for item in nodes(user, 2, "after")] == list(moment.commonsense.after)
    assert len(nodes(user, 1, "after")) == 1
    point_at(user, item := next(item for item in nodes(user, 2, "after") if not item.outlined))
    idea = item.node.text
    user.click(user.window.graph_view.pin)
    user.wait()
    click_photo()
    assert [item.text for item in nodes(user, 2, "after")] == [f"After: {idea}"]
    user.press("Return", canvas)
    assert len(nodes(user, 2, "after")) > 1


@pytest.mark.parametrize(
    ("idea", "plain"),
    [
        ("to warm up", "to warm up"),
        ("dog - on - beach", "from the dog to the beach"),
        ("sidewalk - surround - tree - shades - table", "from the sidewalk to the table, by the tree"),
    ],
)
def test_a_chain_of_relations_is_put_in_plain_words(idea, plain):
    assert in_plain_words(idea) == plain
