"""Tell the user of mistakes in the settings file, and of a download before it begins."""

from PySide6.QtCore import QObject

from vistdesk.inference.hub.cache import megabytes_missing
from vistdesk.inference.hub.notice import download_notice
from vistdesk.ui.state import preferences
from vistdesk.ui.window import Window


class Announcer(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._announced = window, 0
        window.refreshed.connect(self._announce)
        self._announce()
        if mistakes := preferences.mistakes():
            window.banner.say(mistakes)

    def _announce(self) -> None:
        """On the invitation, and again as it starts, since a story that is open hides the invitation."""
        window, session = self._window, self._window.session
        if not session.story:
            missing = megabytes_missing(session.jobs.worker.lineup.base_models)
            window.invitation.first_time.setText(download_notice(missing))
        progress = session.progress
        if progress and progress.stage == "download" and progress.total not in (0, self._announced):
            self._announced = progress.total
            window.banner.say(download_notice(progress.total))
