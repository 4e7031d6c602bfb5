"""Changing a finished story, in the page and in the graph."""

from dataclasses import replace
from itertools import combinations

from PySide6.QtTest import QTest

from tests.ui.user import LEFT
from vistdesk.library.relations.store import own_triples, save_triples
from vistdesk.library.store import Library
from vistdesk.method.bridge.knowledge import Triple
from vistdesk.story.stretch import recommended_length


def test_an_edit_survives_the_slider_a_rewrite_and_a_restart(user, start):
    user.press("End", user.window.length.slider)
    before = user.reads()
    user.type(user.window.header.title, "My <b>title</b>")
    user.type(user.passages[1].sentence.editor, "My sentence.")
    user.type(user.passages[3].bridge.editor, "My bridge.")
    assert user.session.jobs.worker.pid is None
    user.press("Home", user.window.length.slider)
    assert (len(user.reads()), "My bridge." in user.reads()) == (5, False)
    user.press("End")
    user.click(user.window.header.again)
    user.wait()
    after = user.reads()
    assert (after[2], after[7]) == ("My sentence.", "My bridge.")
    assert not set(before) & set(after)
    user.window.close()
    again = start()
    assert (again.reads(), again.window.header.title.toPlainText()) == (after, "My <b>title</b>")


def test_what_is_shown_as_saved_is_on_the_disk_while_the_user_still_types(user):
    user.type(user.passages[0].sentence.editor, "Half a tho", then=None)
    user.until(lambda: user.window.saved.text() == "Saved")
    assert Library().get(1).moments[0].sentence.text == "Half a tho"


def test_a_late_answer_does_not_overwrite_an_edit(user, home):
    (home / "hold-writer").touch()
    user.click(user.passages[0].sentence.again)
    user.until(lambda: user.session.progress and user.session.progress.stage == "write")
    user.type(user.passages[0].sentence.editor, "Mine after all.")
    (home / "hold-writer").unlink()
    user.wait()
    assert user.reads()[0] == Library().get(1).moments[0].sentence.text == "Mine after all."


def test_the_slider_marks_the_recommended_length_and_what_came_or_went(user, story):
    control = user.window.length
    assert (control.slider.recommended, control.advice.text()) == (recommended_length(story), "Recommended")
    user.press("Home", control.slider)
    shortest = user.reads()
    user.press("Right")
    (came,) = set(user.reads()) - set(shortest)
    line = next(passage.bridge for passage in user.passages if passage.bridge.editor.toPlainText() == came)
    assert (line.editor.property("mark"), user.window.statusBar().currentMessage()) == ("came", f"Added: {came}")
    user.press("Left")
    assert (line.leaving, user.window.statusBar().currentMessage()) == (True, f"Took out: {came}")
    user.until(line.isHidden)


def test_each_change_has_a_named_undo_and_redo(user):
    first = user.passages[0]
    steps = {
        "Edit Sentence": lambda: user.type(user.passages[2].sentence.editor, "Mine.", then=None),
        "Another Sentence": lambda: user.click(first.sentence.again),
        "Correct Caption": lambda: user.type(first.caption, "A boat."),
        "Edit Note": lambda: user.type(first.note, "windy"),
        "Rotate Photo": lambda: user.click(first.rotate),
        "Change Length": lambda: user.press("End", user.window.length.slider),
        "Rename Story": lambda: user.type(user.window.header.title, "Kites"),
        "Change Tone": lambda: (
            user.click(user.window.header.more),
            user.press("Down", user.window.header.details.tone),
        ),
        "Another Story": lambda: user.click(user.window.header.again),
        "Revert Sentence": lambda: user.click(user.passages[2].sentence.again),
        "Move Photo": lambda: user.press("Alt+Right", user.window.filmstrip),
        "Remove Photo": lambda: user.press("Delete", user.window.filmstrip),
    }
    states = [(user.session.story, user.reads())]
    for name, do in steps.items():
        do()
        user.wait()
        assert user.menu("Undo").text() == f"&Undo {name}"
        assert user.session.story != states[-1][0]
        states.append((user.session.story, user.reads()))
    first.sentence.editor.setFocus()
    for keys, expected in (("Ctrl+Z", states[-2::-1]), ("Ctrl+Shift+Z", states[1:])):
        for state in expected:
            user.press(keys)
            user.wait()
            assert (user.session.story, user.reads()) == state
            assert Library().get(1) == state[0]


def test_a_corrected_caption_rewrites_its_sentence_and_no_far_one(user):
    before = user.reads()
    user.type(user.passages[0].caption, "A red boat.")
    user.wait()
    assert "a red boat" in user.reads()[0]
    assert user.reads()[-3:] == before[-3:]


def test_emptying_a_sentence_brings_the_writers_back_when_the_user_leaves(user):
    editor, written = user.passages[0].sentence.editor, user.reads()[0]
    for typed in ("", "Mine."):
        user.type(editor, typed, then="Ctrl+A")
        user.press("Delete")
        user.wait()
        assert editor.toPlainText() == ""
        user.press("Tab")
        assert editor.toPlainText() == written


def test_text_past_the_limit_is_refused_and_the_rest_kept(user):
    user.type(user.passages[0].note, "x" * 201, then=None)
    assert "limit is 200" in user.warning
    assert user.passages[0].note.toPlainText() == user.session.story.moments[0].note == "x" * 200


def point_at(user, item, click=QTest.mouseClick):
    canvas = user.window.graph_view.canvas
    canvas.ensureVisible(item)
    click(canvas.viewport(), LEFT, pos=canvas.mapFromScene(item.mapToScene(item.box.center())))


def nodes(user, place, kind):
    photo = user.session.story.moments[place].photo.id
    return [item for item in user.window.graph_view.canvas.nodes if (item.node.photo, item.node.kind) == (photo, kind)]


def test_the_graph_marks_the_path_and_no_labels_overlap(user, story):
    user.press("Ctrl+2")
    items, graph = user.window.graph_view.canvas.nodes, story.chapters[0].graph
    assert {item.node for item in items if item.node.kind != "bridge"} == set(graph.nodes)
    assert {item.node.id for item in items if item.on_path and item.node.kind != "bridge"} == set(graph.path)
    assert not any(a.collidesWithItem(b) for a, b in combinations(items, 2))
    lefts = [nodes(user, place, "caption")[0].x() for place in range(5)]
    assert lefts == sorted(set(lefts))


def test_zoom_pan_and_fit(user):
    user.press("Ctrl+2")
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
    user.press("Ctrl+2")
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
        return next(item.node.text for item in nodes(user, 2, "before") if item.on_path)

    user.press("Ctrl+2")
    view = user.window.graph_view
    point_at(user, item := next(item for item in nodes(user, 2, "before") if not item.on_path))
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
    user.press("Ctrl+2")
    view = user.window.graph_view
    user.press("Up" if view.weights.currentIndex() else "Down", view.weights)
    user.wait()
    graph = user.session.story.chapters[0].graph
    assert Library().get(1).weights == view.weights.currentData() != story.weights
    assert graph.path != story.chapters[0].graph.path
    assert {item.node.id for item in view.canvas.nodes if item.on_path and item.node.id} == set(graph.path)
    user.press("Ctrl+Z", view.canvas)
    assert (user.session.story, view.weights.currentData()) == (story, story.weights)


def test_relations_from_a_sheet_become_rivals_and_one_can_be_pinned(user, tmp_path):
    user.press("Ctrl+2")
    view, sheet, idea = user.window.graph_view, tmp_path / "mine.csv", "kite - <b>climbs</b> into - sky2"
    for row in ("kite,sky2", idea.replace(" - ", ",")):
        sheet.write_text(row)
        user.menu("Add Relations").trigger()
        user.choose_file(sheet)
        user.until(lambda: "mine.csv, line 1" in user.warning)
    user.until(lambda: len(nodes(user, 1, "bridge")) == 3)
    user.wait()
    rivals = user.session.story.moments[1].bridge.rivals
    assert [(i.node.text, i.figures[1]) for i in nodes(user, 1, "bridge")] == [
        (rival.idea, f"{rival.perplexity:.0f}") for rival in rivals
    ]
    point_at(user, next(item for item in nodes(user, 1, "bridge") if item.node.text == idea))
    assert ("From your relations" in view.about.text(), view.ban.isEnabled()) == (True, False)
    user.click(view.pin)
    user.wait()
    assert idea in view.sentences.currentItem().text()
    assert [item.node.text for item in nodes(user, 1, "bridge") if item.on_path] == [idea]
    user.menu("Forget My Relations").trigger()
    assert own_triples() == ()
    save_triples([Triple("dog", "fetches", "ball")])
    user.press("Ctrl+Z", view.canvas)
    assert [triple.subject for triple in own_triples()] == ["dog", "kite"]


def test_a_story_saved_without_rivals_gets_them_in_the_graph_view(start, story, copies):
    bare = story
    for moment in story.moments[:-1]:
        bare = bare.with_moment(replace(moment, bridge=replace(moment.bridge, rivals=())))
    Library().add(bare, copies)
    user = start()
    user.press("Ctrl+2")
    user.wait()
    assert user.session.story == story
