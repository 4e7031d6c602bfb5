"""The command line with the real models, on pictures drawn here."""

import json
import os
import subprocess
import sys

import pytest

from tests.drawn import draw_a_day

pytestmark = pytest.mark.real_models


def vistdesk(*arguments, **environment):
    command = [sys.executable, "-m", "vistdesk", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment, check=False)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_real_models_tell_a_story_and_tell_it_again_offline(tmp_path):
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
    assert sum(node["kind"] in ("before", "after") for node in story["graph"]["nodes"]) >= 18

    # In a new process, after another story, without the network.
    _, again = vistdesk("tell", day / "2-tree.png", day, "--each", *details, HF_HUB_OFFLINE="1")
    (longest,) = vistdesk("show", again["id"], "--json", "--length", 5)
    assert [longest[key] for key in ("title", "sentences", "graph")] == [
        story[key] for key in ("title", "sentences", "graph")
    ]
