"""Programs that follow the first release's docs/python.md and docs/command-line.md go on working."""

import json

import pytest
from click.testing import CliRunner

import vistdesk
from tests.camera import make_trip
from vistdesk import api
from vistdesk.cli import commands
from vistdesk.inference import loading

EXAMPLE = """
import vistdesk

story = vistdesk.tell("~/Pictures/Rome", pick=8, people="my sister Maya")
print(story.title, story.sentences)
story.stretch(12).export("rome.pdf", paper="letter")
vistdesk.load(story.id).export("rome.vistdesk")
"""
PHOTO = {"path", "width", "height", "taken", "position", "place"}
STORY = {
    *("id", "title", "occasion", "length", "min_length", "max_length", "recommended_length", "sentences", "bridges"),
    *("photos", "chapters", "graph", "skipped", "seed", "settings", "models"),
}


@pytest.fixture(autouse=True)
def rome(tmp_path, monkeypatch, scripted):
    for module in (api, loading):
        monkeypatch.setattr(module, "load_models", lambda *_: scripted.models())
    api._engine.cache_clear()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Pictures").mkdir()
    return make_trip(tmp_path / "Pictures" / "Rome")


def run(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def test_the_python_example(tmp_path, capsys):
    exec(EXAMPLE, names := {})
    story = names["story"]
    assert capsys.readouterr().out == f"{story.title} {story.sentences}\n"
    assert (story.id, story.min_length, story.max_length) == (1, 8, 15)
    assert (tmp_path / "rome.pdf").read_bytes().startswith(b"%PDF")
    assert vistdesk.load("rome.vistdesk").sentences == story.sentences


def test_every_python_name_and_keyword(rome, tmp_path):
    assert {"tell", "load", "Story", "VistdeskError", "__version__"} <= set(vistdesk.__all__)
    options = {"voice": "I", "tone": "plain", "people": "Maya", "place": "Rome", "occasion": "a walk", "seed": 3}
    paths = sorted(rome.iterdir())[:3]
    story = vistdesk.tell(paths, length=4, title="Out", weights="pmi", device="cpu", save=False, **options)
    assert (story.id, story.title, len(story.sentences), story.to_dict()["seed"]) == (None, "Out", 4, 3)
    assert all(sentence in str(story) for sentence in story.sentences)
    for ending in ("html", "png", "docx", "md", "txt", "svg", "graphml", "json"):
        assert tmp_path / f"a.{ending}" in story.export(tmp_path / f"a.{ending}", paper="a4")
    with pytest.raises(vistdesk.VistdeskError):
        story.stretch(6)


def test_a_script(rome):
    told = json.loads(run("tell", rome, "--pick", 8, "--keep", rome / "03.jpg", "--people", "my sister Maya", "--json"))
    assert STORY | {"device", "timings"} <= told.keys()
    assert {"load", "read", "see", "infer", "plan", "write", "bridge", "title"} <= told["timings"].keys()
    assert PHOTO | {"caption", "themes", "note"} <= told["photos"][0].keys()
    assert str(rome / "03.jpg") in [photo["path"] for photo in told["photos"]]
    shown = json.loads(run("show", 1, "--length", 12, "--json"))
    assert [sentence["kind"] for sentence in shown["sentences"]].count("bridge") == 4
    assert {"photo", "idea", "text", "score", "shown_from", "rivals"} <= shown["bridges"][0].keys()
    run("export", 1, "rome.vistdesk", "--length", 12)
    assert json.loads(run("import", "rome.vistdesk", "--json"))["sentences"] == shown["sentences"]
    run("delete", 1, "--yes")
    (entry,) = json.loads(run("list", "--json"))
    assert (entry["id"], {"title", "created", "photos", "snippet"} <= entry.keys()) == (2, True)
    picks = json.loads(run("photos", rome, "--pick", 3, "--json"))
    assert ([photo.keys() >= PHOTO for photo in picks["photos"]], picks["skipped"]) == ([True] * 3, [])
    assert len(run("photos", rome, "--pick", 3).splitlines()) == 3
    assert len(run("tell", rome / "00.jpg", rome / "01.jpg", "--each", "--no-save").splitlines()) == 2
