"""Use a library without pause until killed, and print each thing once it counts as saved.

python -m tests.trust.victim library|window FOLDER ROUND
"""

import os
import sys
from itertools import count
from pathlib import Path

from tests.camera import scene
from tests.scripted import Scripted, tell
from vistdesk.album.gathering import copied, gather
from vistdesk.export.job import Job
from vistdesk.export.saving import export
from vistdesk.library.store import Library
from vistdesk.story import edits
from vistdesk.story.value import new_story


def say(*words):
    os.write(1, f"{' '.join(map(str, words))}\n".encode())


def told(folder, number):
    scene(number).save(folder / "photo.jpg")
    return tell(new_story(copied(gather([folder / "photo.jpg"]), folder).photos), Scripted().models(), folder)


def use_the_library(folder, number):
    story = told(folder, number)
    say("ready")
    for step in count(1):
        library = Library()
        with library.open_for_undo():
            say("saved", story_id := library.add(edits.with_title(story, "0"), folder), 0)
            for edit in (1, 2, 3):
                library.replace(story_id, edits.with_title(story, str(edit)))
                say("saved", story_id, edit)
            export(Job(story, library.copies, folder / "story.vistdesk", everything=True))
            if step % 2:
                say("doomed", story_id, 0)
                library.set_deleted(story_id, True)
        story = told(folder, 1000 * step + number)


def use_the_window(folder, number):
    from PySide6.QtWidgets import QApplication

    from vistdesk.app.worker.client import Worker
    from vistdesk.ui.application import open_window
    from vistdesk.ui.state.session import Session

    application = QApplication([])
    story_id = Library().add(edits.with_title(told(folder, number), "0"), folder)
    window = open_window(Session(Library(), Worker("tests.scripted:load")))
    for edit in count(1):
        window.session.edit("Rename", lambda story, edit=edit: edits.with_title(story, str(edit)), rewrites=False)
        application.processEvents()
        while window.saved.text() != "Saved":
            application.processEvents()
        if edit == 1:
            say("ready")
        say("saved", story_id, edit)


if __name__ == "__main__":
    {"library": use_the_library, "window": use_the_window}[sys.argv[1]](Path(sys.argv[2]), int(sys.argv[3]))
