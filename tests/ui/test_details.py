"""The owner's people and words."""

from dataclasses import replace

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.user import LEFT
from vistdesk.library.store import Library
from vistdesk.story.cast import Person


def ticks(chips):
    return {chip.text: button.isChecked() for chip, button in zip(chips.chips, chips.buttons, strict=False)}


def changed(story, place, **fields):
    return story.with_moment(replace(story.moments[place], **fields))


def test_the_day_is_asked_about_before_the_first_generate_and_only_then(start, album):
    user = start()
    user.drop(album(2))
    details = user.window.header.details
    assert details.about.isVisible()
    user.type(details.about, "It rained until 11.", then=None)
    user.press("Ctrl+G")
    user.wait()
    assert (details.isVisible(), Library().get(1).settings.about) == (False, "It rained until 11.")
    user.press("Ctrl+I")
    assert details.about.hasFocus()
    details.about.insertPlainText("x" * 600)
    assert ("limit is 600" in user.warning, details.about.toPlainText()) == (True, "It rained until 11.")


def test_people_are_typed_once_and_come_back_with_a_click(start, album):
    user = start()
    user.drop(album(2))
    details = user.window.header.details
    user.type(details.people, "our daughter Emma, her dad <b>Tom</b>")
    assert list(ticks(details.cast)) == ["Emma · our daughter", "<b>Tom</b> · Emma's dad"]
    user.press("End", details.teller)
    user.until(lambda: Person("<b>Tom</b>", "Emma's dad", teller=True) in user.session.people)
    user.window.close()

    user = start()
    user.drop(album(2, "other"), x=100)
    details = user.window.header.details
    user.until(lambda: ticks(details.cast) == {"+ <b>Tom</b>": False, "+ Emma": False})
    user.click(details.cast.button("Emma"))
    user.click(details.cast.button("<b>Tom</b>"))
    assert details.people.text() == "Emma (our daughter), <b>Tom</b> (Emma's dad, me)"
    user.click(details.cast.button("Emma"))
    assert user.session.story.settings.people == "<b>Tom</b> (Emma's dad, me)"


def test_a_file_and_a_note_tick_people_until_the_user_does(start, draft, copies):
    draft = changed(draft, 0, photo=replace(draft.moments[0].photo, people=("Emma Smith", "Rose")))
    Library().add(replace(draft, settings=replace(draft.settings, people="Emma, Tom")), copies)
    user = start()
    first, second = user.passages[:2]
    assert ticks(first.people) == {"Emma": True, "Tom": False, "Rose": True}
    assert "+ Rose" in ticks(user.window.header.details.cast)
    user.type(second.note, "Tom at last")
    assert ticks(second.people) == {"Emma": False, "Tom": True}
    user.click(second.people.button("Tom"))
    user.click(first.people.button("Emma"))
    user.wait()
    assert [moment.people for moment in Library().get(1).moments[:3]] == [("Rose",), (), None]
    assert ticks(second.people) == {"Emma": False, "Tom": False}


def test_the_names_stay_where_they_are_when_the_ideas_come(start, draft, story, copies):
    Library().add(replace(draft, settings=replace(draft.settings, people="Emma, Tom")), copies)
    user = start()
    passage = user.passages[0]

    def where():
        QApplication.processEvents()
        return passage.people.mapTo(passage, QPoint())

    before, commonsense = where(), story.moments[0].commonsense
    user.session.edit("Think", lambda old: changed(old, 0, commonsense=commonsense), rewrites=False)
    assert (passage.graph.isVisible(), where()) == (True, before)


def test_a_runner_up_for_the_occasion_is_one_click(start, story, copies):
    chapter = story.chapters[0]
    guess = replace(chapter.occasion, others=("picnic", "R&B night"))
    Library().add(story.with_chapter(0, replace(chapter, occasion=guess)), copies)
    user = start()
    user.press("Ctrl+I")
    chips = user.window.header.details.occasions
    assert ticks(chips) == {guess.text: True, "picnic": False, "R&B night": False}
    user.click(chips.button("R&B night"))
    assert (user.session.story.settings.occasion, user.session.writing) == ("R&B night", True)


def test_a_sight_can_be_renamed_or_denied(start, draft, copies):
    Library().add(changed(draft, 0, photo=replace(draft.moments[0].photo, landmark="Pantheon")), copies)
    user = start()
    first, second = user.passages[:2]
    assert (first.landmark.toPlainText(), second.landmark.isVisible()) == ("Pantheon", False)
    user.type(first.landmark, "our hotel", then="Ctrl+A")
    assert user.session.story.moments[0].landmark == "our hotel"
    user.press("Delete")
    assert user.session.story.moments[0].landmark == ""


def test_a_retry_offers_three_at_once_and_what_it_replaces_stays_on_offer(start, story, copies):
    def offered():
        return [option.toPlainText() for option in line.choices.options if option.isVisible()]

    first = story.moments[0].sentence
    Library().add(changed(story, 0, sentence=replace(first, others=("One.", "<b>Two.</b>", "Three."))), copies)
    user = start()
    line = user.passages[0].sentence
    user.press("Ctrl+T")
    assert (user.reads()[0], offered()) == (first.text, ["One.", "<b>Two.</b>", "Three."])
    user.press("Esc")
    assert not line.choosing
    user.press("Ctrl+T")
    QTest.mouseClick(line.choices.options[1].viewport(), LEFT)
    assert (user.reads()[0], line.choosing, user.session.jobs.worker.pid) == ("<b>Two.</b>", False, None)
    user.click(line.again)
    assert offered() == ["One.", first.text, "Three."]
    user.click(line.choices.more)
    user.wait()
    assert (user.reads()[0] != "<b>Two.</b>", offered()[-1]) == (True, "<b>Two.</b>")
    user.press("Return", line.choices.options[len(offered()) - 1])
    assert user.reads()[0] == "<b>Two.</b>"


def test_a_kept_sentence_a_deleted_bridge_and_an_added_one_outlast_another_story_and_a_restart(user, start):
    user.press("Home", user.window.length.slider)
    before = user.reads()
    user.click(user.passages[0].sentence.keep)
    for passage in user.passages[1:3]:
        user.session.select(passage.photo)
        user.click(passage.add_bridge)
    user.click(user.passages[2].bridge.delete)
    user.click(user.window.header.again)
    user.wait()
    user.window.close()
    user = start()
    assert set(user.reads()) & set(before) == {before[0]}
    assert [passage.bridge.isVisible() for passage in user.passages] == [False, True, False, False, False]
    user.press("End", user.window.length.slider)
    assert [passage.bridge.isVisible() for passage in user.passages] == [True, True, False, True, False]


def test_the_reading_view_shows_every_sentence_at_once_and_leads_back(user):
    user.press("End", user.window.length.slider)
    user.press("Ctrl+3")
    view = user.window.reading_view
    assert " ".join(card.words.text() for card in view.cards) == " ".join(user.reads())
    user.window.resize(1440, 900)
    user.until(lambda: view.cards[-1].isVisible() and not view.verticalScrollBar().maximum())
    QTest.mouseClick(view.cards[3], LEFT)
    assert (user.window.story_view.isVisible(), user.session.place) == (True, 3)
