"""Time the window: its start, the wait for a sentence, its event loop, a slider step, and a search.

python -m benchmarks.window ALBUM

It needs a display, and works in a temporary library.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice, pairwise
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
from vistdesk.ui.application import expect_photos, open_window
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.theme import apply_theme
from vistdesk.ui.window import Window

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


def stalls(window: Window, album: Path) -> list[float]:
    """The gaps between the ticks of a 2 ms timer, from the drop until the story is saved."""
    session, ticks, loop = window.session, [time.perf_counter()], QEventLoop()

    def tick() -> None:
        ticks.append(time.perf_counter())
        if window.banner.isVisible():
            loop.exit(1)
        elif session.story and session.story.settled and session.autosave.all_saved:
            loop.quit()
        elif session.story:
            window.generate()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    window.add_photos([album])
    if loop.exec():
        sys.exit(window.banner.message.text())
    timer.stop()
    return [later - earlier for earlier, later in pairwise(ticks)]


def waits(window: Window, album: Path) -> tuple[float, list[float]]:
    """From a click, 20 s after the drop, to the first sentence; and from Another Sentence to each new one."""
    session = window.session

    def until(do: Callable[[], object], place: int) -> float:
        def text() -> str:
            return session.story.moments[place].sentence.text if session.story else ""

        old, started = text(), time.perf_counter()
        do()
        while text() == old and session.working:
            _idle(5)
        seconds = time.perf_counter() - started
        while session.working:
            _idle(50)
        return seconds

    window.add_photos([album])
    _idle(20_000)
    first = until(window.generate, 0)
    assert session.story
    again = [partial(edits.another_sentence, photo=m.photo.id, part="photo") for m in session.story.moments]
    return first, [until(partial(session.edit, "Again", edit), place) for place, edit in enumerate(again)]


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
    album = parser.parse_args().album
    with TemporaryDirectory() as home:
        os.environ["VISTDESK_HOME"] = home
        apply_theme(QApplication())
        window = open_window(session := Session(store.Library(), Worker()))
        expect_photos(window)
        _idle(5000)  # to find the photos
        first, rewrites = waits(window, album)
        _report("first sentence", [first], 3)
        _report("another sentence", rewrites, 3)
        session.jobs.use(session.jobs.worker.lineup)  # a new worker, which remembers no photo
        session.open(None)
        _report("event loop while a story is made", stalls(window, album), 0.1)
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
