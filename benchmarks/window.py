"""Time the window: a story told alone and beside a busy program, a retry, a slider step, a search, and its start.

python -m benchmarks.window ALBUM [--only-stories]

It needs a display, and works in a temporary library.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from models.training.plain_corpus import read_plain
from vistdesk.app.worker.client import Worker
from vistdesk.library import store
from vistdesk.story import edits
from vistdesk.story.value import Story, Text
from vistdesk.ui.application import open_window
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.theme import apply_theme
from vistdesk.ui.window import Window

FINDING_SECONDS, TYPING_SECONDS = 5, 20
"""From the empty window to the drop, and from there to the click."""
STORIES = 10_000
QUERIES = ("the beach", "grandma's birthday cake", "CAFE", "4711", "zzz")

# Runs the rest of the line, and leaves when the first window has been painted.
_UNTIL_PAINTED = """
import os, sys
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
def painted(application):
    window = next(window for window in application.topLevelWidgets() if window.isVisible())
    assert QTest.qWaitForWindowExposed(window)
    window.repaint()
    os._exit("torch" in sys.modules)
QApplication.exec = painted
"""
_OURS = "from vistdesk.cli import main; main()"
_BARE = "application = QApplication(); window = QWidget(); window.show(); application.exec()"


def start_seconds(program: str) -> float:
    """Fails if the process has imported torch."""
    return median(
        _timed(lambda: subprocess.run([sys.executable, "-c", _UNTIL_PAINTED + program], check=True)) for _ in range(5)
    )


@dataclass
class Telling:
    """In seconds. The first words and the first sentence count from the click."""

    first_words: float = 0.0
    first_sentence: float = 0.0
    work: float = 0.0
    """That of the models on the story, before the click and after it, without their loading."""
    turns: list[float] = field(default_factory=list)
    """The gaps between the ticks of a 2 ms timer."""


def tell(window: Window, album: Path) -> Telling:
    """Begin a story with a new worker, which remembers no photo, and click Generate a while after the drop."""
    session, loop, telling = window.session, QEventLoop(), Telling()
    session.jobs.use(session.jobs.worker.lineup)
    session.open(None)
    session.jobs.get_ready()
    _idle(1000 * FINDING_SECONDS)
    dropped = last = time.perf_counter()
    clicked = 0.0

    def tick() -> None:
        nonlocal last, clicked
        now, story, progress = time.perf_counter(), session.story, session.progress
        telling.turns.append(now - last)
        telling.work += (now - last) * bool(progress and progress.stage not in ("download", "load"))
        last = now
        if story and not clicked and now - dropped >= TYPING_SECONDS:
            clicked = now
            window.generate()
        elif story and clicked:
            if story.moments[0].sentence.text:
                telling.first_sentence = telling.first_sentence or now - clicked
            if telling.first_sentence or (progress and progress.words):
                telling.first_words = telling.first_words or now - clicked
        if window.banner.isVisible() and not session.working:
            loop.exit(1)
        elif story and story.settled and session.autosave.all_saved:
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    window.add_photos([album])
    if loop.exec():
        sys.exit(window.banner.message.text())
    timer.stop()
    return telling


def tell_alone_and_beside_a_busy_program(window: Window, album: Path) -> None:
    def report(name: str, telling: Telling) -> None:
        print(
            f"{name}, from a click {TYPING_SECONDS} s after the drop: first words {telling.first_words:.1f} s, "
            f"first sentence {telling.first_sentence:.1f} s. The story's work took {telling.work:.1f} s"
        )
        _report(f"{name}, event loop while a story is made", telling.turns, 0.1)

    report("alone", alone := tell(window, album))
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            report("beside one busy program", beside := tell(window, album))
        finally:
            busy.kill()
    print(f"beside one busy program / alone: {beside.work / alone.work:.2f}, on {window.session.jobs.device}")


def rewrites(window: Window) -> list[float]:
    """From Another Sentence to each new one."""
    session = window.session

    def rewrite(photo: str) -> float:
        def text() -> str:
            return session.story.moment(photo).sentence.text if session.story else ""

        old, started = text(), time.perf_counter()
        session.edit("Again", partial(edits.another_sentence, photo=photo, part="photo"))
        while text() == old and session.working:
            _idle(5)
        seconds = time.perf_counter() - started
        while session.working:
            _idle(50)
        return seconds

    assert session.story
    return [rewrite(moment.photo.id) for moment in session.story.moments]


def slider_steps(window: Window) -> list[float]:
    slider = window.length.slider
    lengths = range(slider.minimum(), slider.maximum() + 1)
    slider.setValue(lengths[0])
    return [_painted(lambda n=n: slider.setValue(n)) for n in islice(cycle([*lengths[1:], *lengths[-2::-1]]), 80)]  # type: ignore[misc]


def searches(window: Window) -> list[float]:
    """One for each letter typed."""
    typed = [query[:end] for query in QUERIES for end in range(len(query) + 1)]
    return [_painted(lambda text=text: window.sidebar.search.setText(text)) for text in typed]  # type: ignore[misc]


def fill(library: store.Library, story: Story) -> None:
    """Copies of the story, with the corpus's titles and sentences, in one transaction."""
    with library.file.writing() as db:
        for told in islice(cycle(read_plain()), STORIES - len(library.find())):
            story = replace(story, title=Text(told.title))
            for moment, photo in zip(story.moments, told.photos, strict=False):
                story = story.with_moment(replace(moment, sentence=Text(photo.sentence), caption=Text(photo.caption)))
            store._insert(db, story)


def _painted(do: Callable[[], object]) -> float:
    """The time to do it and paint the result. Then the window gets a moment, as between two keystrokes."""
    seconds = _timed(lambda: (do(), QApplication.processEvents(), QApplication.processEvents()))
    _idle(120)
    return seconds


def _idle(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _timed(do: Callable[[], object]) -> float:
    started = time.perf_counter()
    do()
    return time.perf_counter() - started


def _report(name: str, seconds: list[float], budget: float) -> None:
    print(
        f"{name}: median {1000 * median(seconds):.1f} ms, longest {1000 * max(seconds):.1f} ms of {len(seconds)}, "
        f"{max(seconds) / budget:.2f} of the {1000 * budget:.0f} ms budget",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("album", type=Path, help="a folder of five photos")
    parser.add_argument("--only-stories", action="store_true", help="stop after the two tellings")
    arguments = parser.parse_args()
    with TemporaryDirectory() as home:
        os.environ["VISTDESK_HOME"] = home
        apply_theme(QApplication())
        window = open_window(session := Session(store.Library(), Worker()))
        tell_alone_and_beside_a_busy_program(window, arguments.album)
        if arguments.only_stories:
            window.close()
            return
        _report("another sentence", rewrites(window), 3)
        _report("slider step", slider_steps(window), 0.016)
        assert session.story
        fill(session.library, session.story)
        _report(f"search of {len(session.library.find()):,} stories", searches(window), 0.1)
        window.close()
        ours, bare = start_seconds(_OURS), start_seconds(_BARE)
        print(
            f"on screen, without torch: {ours:.2f} s, {ours / bare:.1f} times an empty Qt window, "
            f"{ours / 2:.2f} of the 2 s budget"
        )


if __name__ == "__main__":
    main()
