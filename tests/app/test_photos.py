"""Picking by meaning, sights, events and clocks, from the command line."""

import json
from datetime import timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.camera import MORNING, ROME, SIENA, make_bursts, make_roll, shoot, showing
from tests.scripted import tell
from vistdesk.app.begin import StoryOptions, begin_story
from vistdesk.app.photos import PhotoOptions, select
from vistdesk.app.sights import with_sights
from vistdesk.cli import commands
from vistdesk.inference import loading
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_image_text
from vistdesk.library.store import Library
from vistdesk.system.progress import unreported

GREY, PINK, WHITE = (100, 100, 100), (224, 100, 160), (224, 224, 224)


@pytest.fixture
def run(monkeypatch, scripted):
    monkeypatch.setattr(loading, "load_models", lambda *_: scripted.models())
    return lambda *arguments: CliRunner().invoke(commands, [*map(str, arguments), "--json"], catch_exceptions=False)


def names(result):
    return [Path(photo["path"]).stem for photo in json.loads(result.stdout)["photos"]]


def test_the_only_cake_is_picked_and_a_receipt_never(run, tmp_path, home):
    for i in range(14):
        shoot(
            tmp_path / "day" / f"{i}.jpg", showing(i, {3: WHITE, 12: PINK}.get(i, GREY)), MORNING + timedelta(minutes=i)
        )
    by_looks = names(run("photos", tmp_path / "day", "--pick", 2))
    (home / "eyes").write_text(json.dumps({"birthday cake": PINK, "receipt": WHITE}))
    assert "12" in set(names(run("photos", tmp_path / "day", "--pick", 2))) - set(by_looks)
    assert "12" in names(run("tell", tmp_path / "day", "--pick", 2))
    assert names(run("photos", tmp_path / "day", "--pick", 14)) == [str(i) for i in range(14) if i != 3]


def test_a_list_loads_no_model(run, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "load_image_text", lambda *_, **__: pytest.fail("a model was loaded"))
    assert len(names(run("photos", make_bursts(tmp_path / "day")))) == 24


def test_picking_downloads_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(loading.downloads, "fetch", lambda *_: pytest.fail("a download began"))
    assert load_image_text(Lineup(), unreported) is None


@pytest.mark.parametrize(("companions", "expected"), [(None, [1, 0]), (0, [0, 0])])
def test_a_story_keeps_a_photo_from_between_two_picks(tmp_path, copies, companions, expected):
    folder = make_bursts(tmp_path / "day")
    found = select([folder], PhotoOptions(2, (folder / "0-0.jpg", folder / "5-0.jpg"), companions), copies)
    assert [len(found.companions.get(photo.id, ())) for photo in found.photos] == expected
    assert len(list(copies.iterdir())) == 2 + sum(expected)


def test_a_sight_is_named_only_where_picture_and_position_agree(run, tmp_path, home):
    (home / "eyes").write_text(json.dumps({"the Colosseum": PINK, "a street": GREY}))
    cases = [(PINK, ROME), (GREY, ROME), (WHITE, ROME), (PINK, SIENA), (PINK, None)]
    run(
        "tell", *(shoot(tmp_path / f"{i}.jpg", showing(i, colour), position=at) for i, (colour, at) in enumerate(cases))
    )
    assert [photo.landmark for photo in Library().get(1).photos] == ["the Colosseum", "", "", "", ""]


def test_a_story_that_is_written_gets_no_sights(tmp_path, copies, scripted):
    found = select([shoot(tmp_path / "a.jpg", showing(1, PINK), position=ROME)], PhotoOptions(), copies)
    story = tell(begin_story(found, StoryOptions()), scripted.models(), copies)
    assert with_sights(story, copies, lambda: pytest.fail("a model was loaded")) == story


def test_events_are_listed_and_told(run, tmp_path):
    folder = make_roll(tmp_path / "roll")
    first, birthday, _ = json.loads(run("events", folder).stdout)["events"]
    assert first | {"photos": len(first["photos"])} == {
        "number": 1,
        "first": "2024-09-07",
        "last": "2024-09-08",
        "place": "Florence and Siena",
        "occasion": "weekend away",
        "cover": str(folder / "IMG_0027.jpg"),
        "photos": 14,
    }
    told = json.loads(run("tell", folder, "--event", 2).stdout)["photos"]
    assert ([photo["path"] for photo in told], told[2]["note"]) == (birthday["photos"], "Orla's birthday")
    assert "no event 4: these photos make 3" in run("tell", folder, "--event", 4).stderr


def test_a_clock_is_shifted(run, tmp_path):
    shoot(tmp_path / "day/a.jpg", 1, MORNING, camera="Canon R6")
    shoot(tmp_path / "day/b.jpg", 2, MORNING + timedelta(hours=1), camera="Pixel")
    assert names(run("photos", tmp_path / "day", "--shift", "canon=+1:30")) == ["b", "a"]
    assert names(run("photos", tmp_path / "day", "--shift", "Pixel=-1:00:01")) == ["b", "a"]
    assert "Canon=-6" in run("photos", tmp_path / "day", "--shift", "late").stderr
