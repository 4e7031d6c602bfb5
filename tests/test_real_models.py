"""The command line with the real models, on pictures drawn here."""

import json
import os
import subprocess
import sys

import pytest
from PIL import Image, ImageDraw

pytestmark = pytest.mark.real_models


def vistdesk(*arguments, **environment):
    command = [sys.executable, "-m", "vistdesk", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment, check=False)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def draw_a_day(folder):
    folder.mkdir()
    for name in ("1-house", "2-tree", "3-boat"):
        picture = Image.new("RGB", (640, 480), "skyblue")
        pen = ImageDraw.Draw(picture)
        pen.rectangle((0, 340, 640, 480), "royalblue" if name == "3-boat" else "forestgreen")
        if name == "1-house":
            pen.rectangle((200, 200, 440, 380), "wheat")
            pen.polygon([(170, 200), (320, 80), (470, 200)], "firebrick")
            pen.rectangle((295, 290, 345, 380), "saddlebrown")
            for left in (220, 370):
                pen.rectangle((left, 230, left + 50, 280), "white", "black", 3)
        elif name == "2-tree":
            pen.rectangle((300, 230, 340, 390), "saddlebrown")
            for x, y in ((260, 200), (380, 200), (320, 130)):
                pen.circle((x, y), 80, "darkgreen")
        else:
            pen.polygon([(180, 320), (460, 320), (410, 380), (230, 380)], "saddlebrown")
            pen.line((320, 80, 320, 320), "black", 6)
            pen.polygon([(326, 80), (326, 305), (450, 305)], "white")
            pen.polygon([(314, 120), (314, 305), (210, 305)], "white")
        picture.save(folder / f"{name}.png")
    return folder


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
