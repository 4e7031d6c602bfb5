"""Every command of the window, with its menu, its shortcut and when it applies."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from vistdesk.story import edits
from vistdesk.story.stretch import is_bridged
from vistdesk.story.value import Text
from vistdesk.system.logs import log_file
from vistdesk.ui.dialogs import standard
from vistdesk.ui.dialogs.backups import Backups
from vistdesk.ui.dialogs.help import HelpDialog
from vistdesk.ui.picker.memory import still_there
from vistdesk.ui.story.header import GRAPH_TAB, READ_TAB, STORY_TAB
from vistdesk.ui.window import Window

_KEYS = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._conditions: dict[QAction, Callable[[], object]] = {}
        for name, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&Story", self._story),
            ("&Photo", self._photo),
            ("&View", self._view),
            ("&Help", self._help),
        ):
            self._menu: QMenu = window.menuBar().addMenu(name)
            fill()
        window.refreshed.connect(self._update)
        self._update()

    def _update(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def _file(self) -> None:
        window, session, library = self._window, self._session, self._window.sidebar.list
        self._add("&New Story", _KEYS.New, lambda: session.open(None), buttons=[window.sidebar.new])
        ask = partial(self._ask_for, standard.ask_for_photos)
        self._add("&Add Photos…", _KEYS.Open, ask, buttons=[window.invitation.add, window.add])
        ask = partial(self._ask_for, standard.ask_for_folder)
        self._add("Add &Folder…", "Ctrl+Shift+O", ask, buttons=[window.invitation.folder])
        self._add("&Choose Photos Again…", "Ctrl+P", window.importer.choose_again, self._has_story, [window.choose])
        importer = window.importer
        self._add("Days Out and &Trips…", "", lambda: importer.show_events(), lambda: importer.has_events)
        self._menu.addSeparator()
        library.addAction(self._add("&Rename", "F2", window.rename, self._has_story))
        library.addAction(self._add("&Duplicate", "Ctrl+D", session.duplicate, self._has_story))
        self._add("De&lete Story", _KEYS.Delete, session.delete, self._has_story, within=library)
        self._menu.addSeparator()
        self._add("&Import Story…", "", partial(standard.ask_for_stories, window, window.add_photos))
        self._add("&Export…", "Ctrl+E", window.export, self._is_told, [window.header.export])
        self._menu.addSeparator()
        backups = Backups(window, session)
        self._add("&Back Up Library…", "", backups.back_up)
        self._add("Rest&ore Library…", "", backups.restore, lambda: not window.importer.task.busy)
        self._menu.addSeparator()
        self._add("&Quit", "Ctrl+Q", window.close).setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self) -> None:
        window, history = self._window, self._session.history
        undo, redo = history.createUndoAction(window, "&Undo"), history.createRedoAction(window, "&Redo")
        undo.setShortcuts(_KEYS.Undo)
        redo.setShortcuts(list(dict.fromkeys([QKeySequence("Ctrl+Shift+Z"), *QKeySequence.keyBindings(_KEYS.Redo)])))
        self._menu.addActions([undo, redo])
        self._menu.addSeparator()
        self._add("&Copy Story", "Ctrl+Shift+C", window.copy_story, self._is_told)
        self._add("&Paste Photos", _KEYS.Paste, window.paste)
        self._add("&Find a Story", _KEYS.Find, window.find_story)
        self._menu.addSeparator()
        self._add("&Settings…", "Ctrl+,", window.show_settings).setMenuRole(QAction.MenuRole.PreferencesRole)

    def _story(self) -> None:
        window, session, slider = self._window, self._session, self._window.length.slider
        self._add("&Generate", "Ctrl+G", window.generate, self._can_generate, [window.header.generate])
        self._add("&Cancel", _KEYS.Cancel, window.cancel, lambda: session.working or window.importer.task.busy)
        self._menu.addSeparator()
        again = partial(session.edit, "Another Story", edits.another_story)
        self._add("&Another Story", "Ctrl+Shift+G", again, self._is_told, [window.header.again])
        self._add("Another &Sentence", "Ctrl+T", window.retry, self._can_retry)
        self._add("&Keep or Let Go", "Ctrl+L", self._toggle_kept, self._has_written_sentence)
        add, delete = (
            partial(session.edit_photo, name, change)
            for name, change in (("Add Bridge", edits.with_bridge), ("Delete Bridge", edits.without_bridge))
        )
        self._add("Add a L&inking Sentence", "Ctrl+B", add, self._can_add_bridge)
        self._add("Dele&te the Linking Sentence", "Ctrl+Shift+B", delete, self._is_bridged)
        self._menu.addSeparator()
        self._add("&Longer", "Ctrl+]", lambda: slider.setValue(slider.value() + 1), slider.isVisible)
        self._add("S&horter", "Ctrl+[", lambda: slider.setValue(slider.value() - 1), slider.isVisible)
        self._add("&Recommended Length", "Ctrl+\\", lambda: slider.setValue(slider.recommended), slider.isVisible)
        self._menu.addSeparator()
        self._add("&Details", "Ctrl+I", window.header.more.click, self._has_story)
        self._menu = self._menu.addMenu("Ad&vanced")
        ask = partial(standard.ask_for_relations, window, session.add_relations)
        self._add("&Add Linking Ideas from a Sheet…", "", ask)
        self._add("&Remove the Added Linking Ideas", "", session.forget_relations)

    def _photo(self) -> None:
        window, session, strip = self._window, self._session, self._window.filmstrip
        for name, keys, quarters in (("Rotate &Right", "Ctrl+R", 1), ("Rotate &Left", "Ctrl+Shift+R", -1)):
            strip.addAction(self._add(name, keys, partial(session.rotate_photo, quarters), self._has_story))
        strip.addAction(self._add("&Crop…", "Ctrl+Shift+X", window.crop, self._has_story))
        strip.addAction(self._add("&Brighten", "Ctrl+Shift+L", session.brighten_photo, self._has_story))
        strip.addAction(self._add("Use as Co&ver", "", session.choose_cover, self._has_story))
        for name, keys, step in (("Move &Earlier", "Alt+Left", -1), ("Move La&ter", "Alt+Right", 1)):
            strip.addAction(self._add(name, keys, partial(self._move, step), self._has_story))
        strip.addAction(self._add("Write a &Note", "Ctrl+K", window.write_note, self._has_story))
        self._add("Re&move Photo", _KEYS.Delete, session.remove_photo, self._has_story, within=strip)

    def _view(self) -> None:
        window = self._window
        for name, tab in (("&Story", STORY_TAB), ("&Graph", GRAPH_TAB), ("&Read", READ_TAB)):
            self._add(name, f"Ctrl+{tab + 1}", partial(window.show_view, tab), partial(self._has_view, tab))
        self._menu.addSeparator()
        self._add("Show or Hide &Your Stories", "Ctrl+0", window.toggle_library, self._has_story)

    def _help(self) -> None:
        self._add("vistdesk &Help", "F1", lambda: HelpDialog(self._window, self._shortcuts()).show())
        self._add("Show the &Log", "", lambda: standard.show_file(log_file("vistdesk").parent))
        self._add("&About vistdesk", "", partial(standard.show_about, self._window)).setMenuRole(
            QAction.MenuRole.AboutRole
        )

    def _add(
        self,
        name: str,
        keys: QKeySequence.StandardKey | str,
        do: Callable[[], object],
        when: Callable[[], object] | None = None,
        buttons: list[QAbstractButton] | None = None,
        within: QWidget | None = None,
    ) -> QAction:
        """The shortcut of an action `within` a widget works only while that has the focus."""
        action = self._menu.addAction(name)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: do())
        for button in buttons or ():
            button.clicked.connect(action.trigger)
        if when:
            self._conditions[action] = when
        if within:
            action.setShortcuts([QKeySequence(keys), QKeySequence("Backspace")])
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            within.addAction(action)
        return action

    def _has_story(self) -> bool:
        return self._session.story is not None

    def _is_told(self) -> bool:
        return self._session.story is not None and self._session.story.is_told

    def _can_generate(self) -> bool:
        session = self._session
        return session.story is not None and not (session.story.settled or session.writing)

    def _has_view(self, tab: int) -> bool:
        return self._has_story() and self._window.header.tabs.isTabEnabled(tab)

    def _selected(self) -> Text:
        session = self._session
        return edits.text_of(session.story.moment(session.photo), session.part) if session.story else Text()

    def _has_written_sentence(self) -> bool:
        return bool(self._selected().generated) and self._selected().edited is None

    def _can_retry(self) -> bool:
        return self._has_written_sentence() and not self._selected().kept

    def _is_bridged(self) -> bool:
        return self._session.story is not None and is_bridged(self._session.story, self._session.photo)

    def _can_add_bridge(self) -> bool:
        story = self._session.story
        return bool(story and story.is_told and self._session.place < len(story.moments) - 1 and not self._is_bridged())

    def _toggle_kept(self) -> None:
        kept = not self._selected().kept
        change = partial(edits.with_kept, part=self._session.part, kept=kept)
        self._session.edit_photo("Keep Sentence" if kept else "Let Sentence Go", change)

    def _ask_for(self, ask: Callable[[QWidget, Callable[[list[Path]], object], Path | None], None]) -> None:
        """More photos are most likely to be where the selected one was."""
        story = self._session.story
        folder = still_there(str(Path(story.moment(self._session.photo).photo.path).parent)) if story else None
        ask(self._window, self._window.add_photos, folder)

    def _shortcuts(self) -> dict[str, str]:
        return {
            action.text().replace("&", ""): action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            for menu in self._window.menuBar().findChildren(QMenu)
            for action in menu.actions()
            if not action.shortcut().isEmpty()
        }

    def _move(self, step: int) -> None:
        self._session.edit_photo("Move Photo", partial(edits.moved, place=self._session.place + step))
