import pytest

from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.hub.catalog import BASE_MODELS
from vistdesk.system import hardware
from vistdesk.system.folders import settings_file
from vistdesk.system.progress import Progress
from vistdesk.ui.dialogs.settings import SettingsDialog
from vistdesk.ui.state import preferences


def edit_by_hand(text):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(text, "utf-8")


def open_settings(user):
    user.press("Ctrl+,")
    return user.window.findChild(SettingsDialog)


@pytest.mark.parametrize(
    "line", ["tone=Plain", "tone = PLAIN ", "Tone=plain", 'tone="plain"', "\ufeff[General]\r\ntone=Plain"]
)
def test_a_setting_is_read_as_people_type_it(qapp, line):
    edit_by_hand(f"{line}\nvoice=i\n[models]\nwriter=My models, old\n")
    settings = preferences.new_story_settings()
    assert (settings.voice, settings.tone, preferences.mistakes()) == ("I", "plain", "")
    assert preferences.lineup() == Lineup(writer="My models, old")


def test_a_mistake_is_named_and_costs_no_other_setting(start):
    edit_by_hand("tone=sad\n[models]\ncaptioner=llava\ncaptioner_server=no address\nwriter=some/writer\n")
    user = start()
    assert user.session.jobs.worker.lineup == Lineup(writer="some/writer")
    assert "settings.ini: tone is one of warm, plain, playful, not 'sad'" in user.warning
    assert "'no address' is not a server's address" in user.warning
    dialog = open_settings(user)
    dialog.tabs.setCurrentIndex(1)
    dialog.models.fields["captioner_server"].setText("gpu.example")
    user.click(dialog.models.use)
    assert user.session.jobs.worker.lineup == Lineup("auto", "llava", "some/writer", captioner_server="gpu.example")
    assert "address" not in dialog.mistakes.text()


def test_one_click_finds_and_uses_a_larger_writer(start, server, usual_addresses, monkeypatch):
    monkeypatch.setattr(hardware, "graphics_memory", lambda: 12e9)
    usual_addresses["Ollama"] = server.address
    server.play_ollama({"big:cloud": "completion vision", "eyes:9b": "completion vision"}, gigabytes={"eyes:9b": 7})
    user = start()
    dialog = open_settings(user)
    assert (server.keys, dialog.models.isVisible()) == (set(), False)
    user.click(dialog.finder.look)
    user.until(dialog.finder.look.isEnabled)
    assert user.session.jobs.worker.lineup == Lineup(writer="eyes:9b", writer_server=server.address)
    assert dialog.finder.current.text() == "Stories are written by eyes:9b, on this computer."
    assert dialog.models.fields["writer"].text() == "eyes:9b"
    user.click(dialog.finder.revert)
    assert user.session.jobs.worker.lineup == Lineup()


def test_photos_go_to_a_writer_elsewhere_only_with_the_tick(start):
    edit_by_hand("[models]\nwriter=big:cloud\nwriter_server=localhost:1\n")
    user = start()
    dialog = open_settings(user)
    assert "big:cloud, at ollama.com" in dialog.finder.current.text()
    assert user.window.sending.text() == "Captions leave this computer"
    dialog.tabs.setCurrentIndex(1)
    dialog.models.send_photos.click()
    assert not user.session.jobs.worker.lineup.writer_may_see
    user.click(dialog.models.use)
    assert user.session.jobs.worker.lineup.writer_may_see
    assert user.window.sending.text() == "Photos leave this computer"


def test_the_invitation_says_what_a_story_would_download_and_warns_of_little_memory(start, hub, monkeypatch):
    monkeypatch.setattr(hardware, "memory", lambda: 4e9)
    said = start().window.invitation.first_time.text()
    assert f"{sum(model.megabytes for model in BASE_MODELS) / 1000:.1f} GB, once only" in said
    assert ("has 4 GB of memory" in said, hub.requests) == (True, 0)


def test_with_a_story_open_a_download_is_announced_as_it_starts(user, monkeypatch):
    monkeypatch.setattr(type(user.session), "progress", Progress("download", 0, 2500), raising=False)
    user.session.changed.emit()
    assert "download of 2.5 GB" in user.warning
