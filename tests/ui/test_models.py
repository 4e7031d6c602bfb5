from tests.scripted import Scripted, tell
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.ui.dialogs.settings import SettingsDialog
from vistdesk.ui.state import jobs


def test_a_server_is_used_only_once_confirmed_and_the_window_says_what_leaves(start):
    user = start()
    assert "never leave" in user.window.invitation.lead.text()
    user.press("Ctrl+,")
    dialog = user.window.findChild(SettingsDialog)
    models = dialog.models
    dialog.tabs.setCurrentIndex(1)
    models.fields["captioner_server"].setText("not an address")
    assert ("not a server's address" in models.verdict.text(), models.use.isEnabled()) == (True, False)
    models.fields["captioner_server"].setText("gpu.example:8080")
    models.fields["writer"].setText("My models, old/big")
    assert "photos leave this computer" in models.verdict.text()
    assert user.session.jobs.worker.lineup == Lineup()
    user.click(models.use)
    dialog.reject()
    for window in (user.window, start().window):
        assert window.session.jobs.worker.lineup == Lineup(
            writer="My models, old/big", captioner_server="gpu.example:8080"
        )
        assert window.sending.text() == "Photos leave this computer"
        assert "sent to gpu.example" in window.invitation.lead.text()


def test_a_window_stops_sending_photos_once_another_has_removed_the_server(start):
    sending = start()
    sending.session.jobs.use(Lineup(captioner_server="gpu.example"))
    start()
    sending.window.activateWindow()
    sending.until(lambda: sending.session.jobs.worker.lineup == Lineup())
    assert sending.window.sending.text() == ""


def test_when_the_cards_memory_runs_out_the_story_carries_on_on_the_cpu(start, album, home):
    (home / "small-card").touch()
    user = start()
    user.drop(album())
    draft = user.session.story
    user.generate()
    assert "ran out of memory" in user.warning
    assert user.window.device.text() == "Running on cpu"
    assert user.session.story == tell(draft, Scripted().models(), user.session.library.copies)


def test_an_idle_card_is_freed_and_used_again(start, album, monkeypatch):
    monkeypatch.setattr(jobs, "IDLE_MILLISECONDS", 50)
    user = start()
    user.drop(album(2))
    user.wait()
    user.until(lambda: user.session.jobs.worker.pid is None)
    user.generate()
    assert (user.session.story.is_told, user.warning) == (True, "")
