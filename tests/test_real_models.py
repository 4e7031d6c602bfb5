"""The command line with the real models, on pictures drawn here."""

import json
import os
import subprocess
import sys

import pytest

from tests.drawn import draw_a_day
from vistdesk.export.formats import FORMATS

pytestmark = pytest.mark.real_models


WATCHED = """
import os, sys
def refuse(event, details):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print(event, details, file=sys.stderr, flush=True)
        os._exit(9)
sys.addaudithook(refuse)
import vistdesk.cli, vistdesk.models, vistdesk.resources
assert all(m.__file__.startswith(os.getcwd()) for m in (vistdesk.cli, vistdesk.models, vistdesk.resources))
vistdesk.cli.main()
"""


def vistdesk(*arguments, installed=None, status=0, **environment):
    """From the checkout or, ended by any use of the network, from the folder where it is `installed`."""
    command = [sys.executable, *(["-c", WATCHED] if installed else ["-m", "vistdesk"]), *map(str, arguments)]
    result = subprocess.run(command, cwd=installed, capture_output=True, encoding="utf-8", env=os.environ | environment)
    assert result.returncode == status, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_real_models_tell_a_story_and_the_wheel_tells_it_again_without_the_network(tmp_path, wheel_file):
    day = draw_a_day(tmp_path / "day")
    details = ("--people", "my sister Maya", "--place", "Lisbon")
    (story,) = vistdesk("tell", day, "--json", "--length", 5, *details)

    told = [sentence["text"] for sentence in story["sentences"]]
    assert [sentence["kind"] for sentence in story["sentences"]] == ["photo", "bridge"] * 2 + ["photo"]
    assert len(set(told)) == 5
    assert all(len(sentence.split()) >= 4 and sentence[-1] in ".!?" for sentence in told)
    for photo, sentence, subject in zip(story["photos"], told[::2], ("house", "tree", "boat"), strict=True):
        assert subject in photo["caption"]
        assert any(subject in theme for theme in photo["themes"])
        assert sentence != photo["caption"]
    assert sum(subject in " ".join(told) for subject in ("house", "tree", "boat")) >= 2
    assert "Maya" in " ".join(told)
    assert "Lisbon" in " ".join(told)
    assert story["title"]
    for side in ("before", "after"):  # up to three for each photo, less the near-duplicates
        assert 3 < sum(node["kind"] == side for node in story["graph"]["nodes"]) <= 9

    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "-t", site, wheel_file], check=True
    )
    vistdesk("models", installed=site, status=9, HF_HUB_CACHE=str(tmp_path / "empty"), HF_HUB_OFFLINE="0")
    # In a new process, and after another story.
    _, again = vistdesk("tell", day / "2-tree.png", day, "--each", *details, installed=site)
    vistdesk("models", "--voice")
    for known in FORMATS:
        vistdesk("export", again["id"], tmp_path / f"day{known.suffixes[0]}", installed=site)
    (longest,) = vistdesk("show", again["id"], "--json", "--length", 5)
    assert [longest[key] for key in ("title", "sentences", "graph")] == [
        story[key] for key in ("title", "sentences", "graph")
    ]
