"""Changing a finished story on its page."""

from vistdesk.library.store import Library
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
    user.rewrite(user.passages[0].sentence)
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
        "Another Sentence": lambda: user.rewrite(first.sentence),
        "Correct Caption": lambda: user.type(first.caption, "A boat."),
        "Edit Note": lambda: user.type(first.note, "windy"),
        "Rotate Photo": lambda: user.click(first.frame.rotate),
        "Brighten Photo": lambda: user.click(first.frame.brighten),
        "Choose Cover": lambda: user.click(first.frame.cover),
        "Keep Sentence": lambda: user.click(first.sentence.keep),
        "Change Length": lambda: user.press("End", user.window.length.slider),
        "Delete Bridge": lambda: user.press("Ctrl+Shift+B"),
        "Add Bridge": lambda: user.press("Ctrl+B"),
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
