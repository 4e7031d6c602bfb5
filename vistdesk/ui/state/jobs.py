"""Keep the worker busy with the stories that want it, and save what it makes."""

from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from vistdesk.app.requests import Request, UpdateStory
from vistdesk.app.worker.client import Worker
from vistdesk.app.worker.messages import Died, Failed, Finished, Warned, Working
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.story.value import Story
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress
from vistdesk.ui.state.autosave import Autosave

T = TypeVar("T")

_POLL_MILLISECONDS = 40
_TYPING_PAUSE_MILLISECONDS = 900
IDLE_MILLISECONDS = 5 * 60_000
_STOPPED = "The story maker stopped unexpectedly, perhaps for lack of memory. Nothing is lost"


class Jobs(QObject):
    changed = Signal()
    failed = Signal(str)
    crashed = Signal(str, Path)

    def __init__(self, worker: Worker, autosave: Autosave) -> None:
        super().__init__()
        self.worker, self._autosave = worker, autosave
        self.device = ""
        self._wanted: dict[int, bool] = {}
        """Whether each story is to be written, or only looked at and planned. The last is in hand."""
        self._in_hand: tuple[int, Story] | None = None
        self._looking = False
        """Whether the job in hand stops short of writing."""
        self._overtaken = False
        """Whether the user has typed or asked for more since it began, so that another must follow it."""
        self._progress: Progress | None = None
        self._asked: tuple[Request[Any], Callable[[Any], object]] | None = None
        """A request that goes before the stories, and who hears its result."""
        self._deaths = 0
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)
        self._pause = QTimer(self, interval=_TYPING_PAUSE_MILLISECONDS, singleShot=True)
        self._pause.timeout.connect(self._submit)
        self._idle = QTimer(self, interval=IDLE_MILLISECONDS, singleShot=True)
        self._idle.timeout.connect(self._free_the_card)

    @property
    def stories(self) -> list[int]:
        """Those that are in hand or waiting."""
        return list(self._wanted)

    def request(self, story_id: int | None) -> bool | None:
        """True if the story is being written, False if only looked at, and None if neither."""
        return self._wanted.get(story_id or 0)

    def progress(self, story_id: int | None) -> Progress | None:
        return self._progress if self._in_hand and self._in_hand[0] == story_id else None

    @property
    def asked_progress(self) -> Progress | None:
        """That of the request that goes before the stories."""
        return self._progress if self._asked else None

    def want(self, story_id: int, write: bool | None, *, typing: bool = False) -> None:
        """Start over with the story as it now stands, or with None leave it be.

        Every change to a story comes by here, so no answer made for an older value can replace it.
        Looking at the photos goes on through Generate and through typing that has no bearing on it.
        """
        self._wanted.pop(story_id, None)
        if write is not None:
            self._wanted[story_id] = write
        if write is not None and self._may_go_on(story_id):
            self._in_hand, self._overtaken = (story_id, self._autosave.get(story_id)), True
        elif write is not None or (self._in_hand and self._in_hand[0] == story_id):
            self.worker.cancel()
            self._in_hand = None
            if typing:
                self._pause.start()
            else:
                self._submit()
        self.changed.emit()

    def ask(self, request: Request[T], then: Callable[[T | None], object]) -> None:
        """Run a request before the stories, in place of any other. `then` gets None if it fails."""
        self._asked = request, then
        self._submit()

    def withdraw(self) -> None:
        """Drop that request, of which nothing more is heard."""
        if self._asked:
            self._asked = None
            self.worker.cancel()
            self._submit()

    def get_ready(self) -> None:
        """Load the models while the user is looking for their photos."""
        self.worker.start(early=True)
        self._idle.start()

    def use(self, lineup: Lineup) -> None:
        self.worker.close()
        self.worker.lineup, self.device = lineup, ""
        self._submit()
        self.changed.emit()

    def close(self) -> None:
        self._timer.stop()
        self._idle.stop()
        self._pause.stop()
        self.worker.close()

    def _may_go_on(self, story_id: int) -> bool:
        if not (self._looking and self._in_hand and self._in_hand[0] == story_id):
            return False
        story = self._autosave.get(story_id)
        return _with_words_of(story, self._in_hand[1]) == story

    def _submit(self) -> None:
        self._pause.stop()
        self._in_hand = self._progress = None
        if self._asked:
            self.worker.submit(self._asked[0])
            self._timer.start()
        while self._wanted and not (self._in_hand or self._asked):
            story_id = next(reversed(self._wanted))
            try:
                self._in_hand = story_id, self._autosave.get(story_id)
            except VistdeskError as error:
                del self._wanted[story_id]
                self.failed.emit(str(error))
                continue
            self._looking, self._overtaken = not self._wanted[story_id], False
            self.worker.submit(UpdateStory(self._in_hand[1], self._autosave.library.copies, self._wanted[story_id]))
            self._timer.start()

    def _poll(self) -> None:
        answers = self.worker.poll()
        for answer, following in zip_longest(answers, answers[1:]):
            match answer:
                case Working() if _brings_a_story(following):
                    continue
                case Working(progress=progress, device=device):
                    self._progress, self.device = progress, device
                    self._keep(progress.story)
                case Finished(result=result) if self._asked:
                    self._answer(result)
                case Failed() | Died() if self._asked:  # the log has the cause, and a story would meet it again
                    self._answer(None)
                case Finished(result=story, device=device):
                    self.device, self._deaths = device, 0
                    self._keep(story)
                    if self._overtaken:
                        self._submit()
                    else:
                        self._next()
                case Failed(message=message, log=log):
                    self._next()
                    if log:
                        self.crashed.emit(message, log)
                    else:
                        self.failed.emit(message)
                case Warned(message=message):
                    self.failed.emit(message)
                case Died():
                    self._recover()
        if answers:
            self._idle.start()
            self.changed.emit()

    def _answer(self, result: object) -> None:
        if asked := self._asked:
            self._asked = None
            self._submit()
            asked[1](result)

    def _free_the_card(self) -> None:
        """Only the end of its process gives all of a GPU's memory back."""
        if self._wanted or self._asked:
            self._idle.start()
        elif not self.device.startswith("CPU"):
            self.use(self.worker.lineup)

    def _keep(self, story: Story | None) -> None:
        if story and self._in_hand and self._overtaken:
            story = _with_words_of(self._in_hand[1], story)
        if story and self._in_hand and story != self._in_hand[1]:
            self._in_hand = self._in_hand[0], story
            self._autosave.put(*self._in_hand)

    def _next(self) -> None:
        if self._in_hand:
            del self._wanted[self._in_hand[0]]
        self._submit()

    def _recover(self) -> None:
        """Try once more, but not for ever."""
        self.device = ""
        self._deaths += bool(self._wanted)
        if self._deaths > 1:
            self._deaths = 0
            self._wanted.clear()
            self.failed.emit(f"{_STOPPED}. It has happened twice, so close other programs before you try again.")
        else:
            self.failed.emit(f"{_STOPPED}, and another {'is carrying on' if self._wanted else 'starts when needed'}.")
        self._submit()


def _brings_a_story(answer: object) -> bool:
    return isinstance(answer, Finished) or (isinstance(answer, Working) and answer.progress.story is not None)


def _with_words_of(typed: Story, story: Story) -> Story:
    """With those of the user's words that only the writing needs. The occasion is not one: the captioner is told it."""
    settings = replace(typed.settings, occasion=story.settings.occasion, seed=story.settings.seed)
    story, moments = replace(story, settings=settings, title=typed.title), {m.photo.id: m for m in typed.moments}
    for moment in story.moments:
        if theirs := moments.get(moment.photo.id):
            story = story.with_moment(replace(moment, note=theirs.note, people=theirs.people))
    return story
