"""The state behind the window: the story on screen, what is selected in it, and what the user does to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from vistdesk.album.photo import readable_path
from vistdesk.album.pick.picks import Chosen
from vistdesk.app.begin import StoryOptions, begin_story
from vistdesk.app.worker.client import Worker
from vistdesk.library.erasing import BEYOND_ERASING, beyond_erasing
from vistdesk.library.relations.sheet import read_sheet
from vistdesk.library.relations.store import Triples, own_triples, save_triples, summary
from vistdesk.library.store import UNTITLED, Library, marked_copy
from vistdesk.method.bridge.knowledge import Triple
from vistdesk.story import edits
from vistdesk.story.cast import Person
from vistdesk.story.edits import Part
from vistdesk.story.value import Picking, Story
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress
from vistdesk.ui.state import preferences
from vistdesk.ui.state.autosave import Autosave
from vistdesk.ui.state.background import Background, Task
from vistdesk.ui.state.history import History
from vistdesk.ui.state.jobs import Jobs


@dataclass(frozen=True)
class _State:
    story: Story
    request: bool | None
    typing: bool = False
    seen: int | None = None
    """How many changes from elsewhere it has in it. None is all."""


class Session(QObject):
    changed = Signal()
    revealed = Signal(int)
    """The photo at this place should come into view."""
    library_changed = Signal()
    warned = Signal(str)
    noted = Signal(str)

    def __init__(self, library: Library, worker: Worker) -> None:
        super().__init__()
        self.library = library
        self.autosave = Autosave(library)
        self.jobs = Jobs(worker, self.autosave)
        self.history = History()
        self.story_id: int | None = None
        self.story: Story | None = None
        self.photo = ""
        """The ID of the selected photo."""
        self.part: Part = "photo"
        self.people: list[Person] = []
        """Those whom the library remembers."""
        self._files = Background(self)
        self._behind = False
        self.previews = Background(self)
        self.autosave.changed_elsewhere.connect(self._notice_others)
        self.autosave.saved.connect(self._catch_up)
        self.jobs.changed.connect(self._catch_up)
        self.autosave.put_back.connect(self._story_changed)
        self.autosave.failed.connect(self.warned)
        self.jobs.failed.connect(self.warned)
        self.jobs.changed.connect(self.changed)
        self.library_changed.connect(self._read_people)
        self._read_people()

    @property
    def progress(self) -> Progress | None:
        return self.jobs.progress(self.story_id)

    @property
    def working(self) -> bool:
        return self.jobs.request(self.story_id) is not None

    @property
    def writing(self) -> bool:
        return bool(self.jobs.request(self.story_id))

    @property
    def unseen(self) -> set[str]:
        """The photos that the models are about to look at."""
        moments = self.story.moments if self.story and self.working else ()
        return {moment.photo.id for moment in moments if not moment.caption.text}

    @property
    def place(self) -> int:
        """Where the selected photo stands in the story."""
        return [moment.photo.id for moment in self.story.moments].index(self.photo) if self.story else 0

    def open(self, story_id: int | None) -> None:
        """Show a story, or with None the invitation to begin one. Work on any other goes on."""
        if story_id == self.story_id:
            return
        with self.explained():
            self.autosave.forget([self.story_id, *self.jobs.stories])
            story = self._newest(story_id) if story_id else None
            self.story_id, self.story = story_id, story
            self.photo, self.part = story.moments[0].photo.id if story else "", "photo"
            if story_id and story and not self.working and not all(m.caption.text for m in story.moments):
                self.jobs.want(story_id, False)
        self.changed.emit()
        self.revealed.emit(self.place)

    def select(self, photo: str, part: Part = "photo", *, reveal: bool = False) -> None:
        if self.story and any(moment.photo.id == photo for moment in self.story.moments):
            if (photo, part) != (self.photo, self.part):
                self.photo, self.part = photo, part
                self.changed.emit()
            if reveal:
                self.revealed.emit(self.place)

    def edit(
        self, name: str, change: Callable[[Story], Story], *, rewrites: bool = True, gesture: object = None
    ) -> None:
        """Change the story, as a step with this name. Unless it `rewrites`, it does not wake the models."""
        if not (self.story_id and self.story):
            return
        with self.explained():
            story, request = change(self.story), self.jobs.request(self.story_id)
            if story == self.story:
                return
            if not story.settled and (rewrites or self.story.settled):
                request = request or story.is_begun
            last = story.moments[-1]
            if last.bridge and last.photo.id != self.story.moments[-1].photo.id:
                self.noted.emit("Your linking sentence is put by until a photo follows this one again.")
            state = _State(story, request, typing=gesture is not None)
            key = None if gesture is None else (self.story_id, name, gesture)
            self.history.do(name, partial(self._swap, self.story_id), state, key)

    def edit_photo(self, name: str, change: Callable[[Story, str], Story]) -> None:
        self.edit(name, lambda story: change(story, self.photo))
        self.revealed.emit(self.place)

    def begin(self, found: Chosen, picking: Picking) -> None:
        """Begin a story with photos whose display copies are in the library."""
        with self.explained():
            story = begin_story(found, StoryOptions(preferences.new_story_settings()))
            story_id = self.library.add(replace(story, picking=picking))
            self.history.do("New Story", partial(self._set_present, story_id), True)

    def welcome(self, story_id: int) -> None:
        """Show a story that has just been imported."""
        self.history.do("Import Story", partial(self._set_present, story_id), True)

    def generate(self) -> None:
        if self.story_id and self.story and not (self.writing or self.story.settled):
            self.history.do("Generate", partial(self._swap, self.story_id), _State(self.story, True))

    def cancel(self) -> None:
        """Stop, and keep what has been made."""
        if self.story_id:
            self.jobs.want(self.story_id, None)

    def rotate_photo(self, quarters: int = 1) -> None:
        self.edit_photo("Rotate Photo", partial(edits.turned, quarters=quarters))

    def brighten_photo(self) -> None:
        if self.story:
            wanted = not self.story.moment(self.photo).photo.brightened
            self.edit("Brighten Photo", partial(edits.brightened, photo=self.photo, wanted=wanted), rewrites=False)

    def choose_cover(self) -> None:
        """Choosing it again leaves the choice to vistdesk."""
        photo = "" if self.story and self.story.cover == self.photo else self.photo
        self.edit("Choose Cover", partial(edits.with_cover, photo=photo), rewrites=False)

    def remove_photo(self) -> None:
        if self.story and len(self.story.moments) == 1 and not self.story.is_begun:
            self.delete()
        else:
            self.edit_photo("Remove Photo", edits.without_photo)

    def duplicate(self) -> None:
        if self.story:
            with self.explained():
                story_id = self.library.add(marked_copy(self.story, " (copy)"))
                self.history.do("Duplicate Story", partial(self._set_present, story_id), True)

    def delete(self) -> None:
        def warn(future: Future[list[Path]]) -> None:
            if left := future.result():
                self.warned.emit("\n".join([f"Deleted “{title}”. {BEYOND_ERASING}", *map(readable_path, left)]))

        if self.story_id and self.story:
            title = self.story.title.text or UNTITLED
            self.history.do("Delete Story", partial(self._set_present, self.story_id), False)
            if not self.story:
                self.noted.emit(f"Deleted “{title}”. Undo brings it back until you quit.")
                self._files.run(partial(beyond_erasing, self.library.folder), warn)

    def remember(self, cast: Sequence[Person]) -> None:
        if not set(cast) <= set(self.people):
            self._read_people(partial(self.library.remember, *cast))

    def forget(self, name: str) -> None:
        self._read_people(partial(self.library.forget, name))

    def add_relations(self, sheet: Path) -> None:
        def read(future: Future[list[Triple]]) -> None:
            with self.explained():
                self._change_relations("Add Linking Ideas", future.result(), ())

        self._files.run(partial(read_sheet, sheet), read)

    def forget_relations(self) -> None:
        with self.explained():
            self._change_relations("Remove Linking Ideas", (), own_triples())

    def find_rivals(self) -> None:
        """Bring a finished story's rival ideas up to date. Its bridges stay as they are."""
        if self.story_id and self.story and self.story.settled:
            self.jobs.want(self.story_id, True)

    def close(self) -> None:
        self.jobs.close()
        self.autosave.close()
        self._files.close()
        self.previews.close(finish=False)
        for task in self.findChildren(Task):
            task.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Show the user an error that they can mend, and the story as it still is."""
        try:
            yield
        except VistdeskError as error:
            self.warned.emit(str(error))
            self.changed.emit()

    def _read_people(self, first: Callable[[], object] = int) -> None:
        def read() -> list[Person]:
            first()
            return self.library.people()

        def keep(future: Future[list[Person]]) -> None:
            with self.explained():
                self.people = future.result()
                self.changed.emit()

        self._files.run(read, keep)

    def _swap(self, story_id: int, state: _State) -> _State:
        self.open(story_id)
        if self.story_id != story_id or not self.story:
            return state
        old = _State(self.story, self.jobs.request(story_id), seen=self.autosave.changes_seen(story_id))
        self.autosave.put(
            story_id, state.story if state.seen is None else self.autosave.rebased(story_id, state.story, state.seen)
        )
        if state.request is not None or old.request is not None:
            self.jobs.want(story_id, state.request, typing=state.typing)
        return old

    def _change_relations(self, name: str, add: Iterable[Triple], remove: Iterable[Triple]) -> None:
        change = save_triples(add, remove)
        if any(change):
            self.history.do(name, self._swap_relations, change)
        else:
            self.noted.emit(summary(*change))

    def _swap_relations(self, change: tuple[Triples, Triples]) -> tuple[Triples, Triples]:
        """Only this step's relations come and go, so that Undo spares those that were added elsewhere."""
        with self.explained():
            save_triples(*change)
            self.noted.emit(summary(*change))
            self.find_rivals()
        return change[::-1]

    def _set_present(self, story_id: int, present: bool) -> bool:
        with self.explained():
            self.autosave.flush()  # a later save would bring it back
            self.library.set_deleted(story_id, not present)
            if not present:
                self.jobs.want(story_id, None)
            self.library_changed.emit()
            self.open(story_id if present else None if story_id == self.story_id else self.story_id)
        return not present

    def _newest(self, story_id: int) -> Story:
        """One that the worker has in hand must stay the value that its answers are made from."""
        return self.autosave.get(story_id) if story_id in self.jobs.stories else self.autosave.reread(story_id)

    def _notice_others(self) -> None:
        """Another window or the command line has saved something."""
        self.library_changed.emit()
        self._behind = True
        with self.explained():
            if self.story_id and self.story_id not in self.library.find(str(self.story_id)):
                self.cancel()
                self.open(None)
                self.noted.emit("The story was deleted elsewhere.")
        self._catch_up()

    def _catch_up(self) -> None:
        if self._behind and self.story_id and self.autosave.all_saved and not self.working:
            self._behind = False
            with self.explained():
                if self._newest(self.story_id) != self.story:
                    self._story_changed(self.story_id)

    def _story_changed(self, story_id: int) -> None:
        if story_id == self.story_id:
            place, self.story = self.place, self.autosave.get(story_id)
            photos = [moment.photo.id for moment in self.story.moments]
            if self.photo not in photos:
                self.photo, self.part = photos[min(place, len(photos) - 1)], "photo"
            self.changed.emit()
