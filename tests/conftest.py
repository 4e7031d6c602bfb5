import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.inference.hub.stand_in import running_hub
from tests.model_server import ModelServer
from tests.scripted import PATIENCE, Scripted, load_image_text, make_photo, tell
from vistdesk.album.gathering import copied, gather
from vistdesk.story.value import new_story

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=100,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real library, and all of them use a home with a non-ASCII name."""
    folder = tmp_path / "Zoë 冰島"
    folder.mkdir()
    monkeypatch.setenv("VISTDESK_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _scripted_eyes(request, monkeypatch):
    """Picking would use the real model wherever it happens to be downloaded."""
    if not request.node.get_closest_marker("real_models"):
        monkeypatch.setattr("vistdesk.inference.loading.load_image_text", load_image_text)


@pytest.fixture
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "albums").is_dir():
        pytest.skip("the real albums and camera files are not in ../shared")
    return folder


@pytest.fixture(scope="session")
def wheel_file(tmp_path_factory):
    root, source = Path(__file__).parents[1], tmp_path_factory.mktemp("source")
    for name in ("vistdesk", "models", "resources"):
        shutil.copytree(root / name, source / name, ignore=shutil.ignore_patterns("__pycache__", "checkpoints"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(root / name, source)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True)
    return next((source / "dist").glob("*.whl"))


@pytest.fixture
def album(tmp_path):
    """Makes a folder of different photos, and gives their paths."""

    def make(count=5, name="album"):
        (tmp_path / name).mkdir()
        return [make_photo(tmp_path / name / f"{i}.jpg", i) for i in range(count)]

    return make


@pytest.fixture
def copies(tmp_path):
    (tmp_path / "copies").mkdir()
    return tmp_path / "copies"


@pytest.fixture
def scripted():
    return Scripted()


@pytest.fixture
def draft(album, copies):
    return new_story(copied(gather(album()), copies).photos)


@pytest.fixture
def story(draft, scripted, copies):
    told = tell(draft, scripted.models(), copies)
    scripted.calls.clear()
    return told


@pytest.fixture(autouse=True)
def usual_addresses(monkeypatch):
    """No test looks for a model server where a real one may be, or gives up on a stand-in that is short of time."""
    monkeypatch.setattr("vistdesk.inference.chat.discovery._PATIENCE", PATIENCE)
    monkeypatch.setattr("vistdesk.inference.chat.discovery.USUAL_ADDRESSES", addresses := {})
    return addresses


@pytest.fixture
def hub(monkeypatch, home):
    with running_hub(monkeypatch, home) as running:
        yield running


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def closed_port():
    """An address that is ours, and where nothing listens."""
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{ours.getsockname()[1]}"
