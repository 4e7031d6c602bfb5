import json
import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.camera import make_bursts, make_trip, scene
from vistdesk.cli import commands
from vistdesk.inference import loading
from vistdesk.library.store import Library
from vistdesk.system.errors import VistdeskError


@pytest.fixture
def loads(monkeypatch, scripted):
    devices = []
    monkeypatch.setattr(loading, "load_models", lambda lineup, *_: devices.append(lineup.device) or scripted.models())
    return devices


@pytest.fixture
def run(loads):
    return lambda *arguments: CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def test_tell_prints_the_contract_and_show_repeats_it(run, album):
    paths = album()
    before = [path.read_bytes() for path in paths]
    result = run("tell", *paths, "--json", "--length", 7, "--voice", "I", "--seed", 4, "--title", "Zoë")
    told = json.loads(result.stdout)
    assert "Writing" in result.stderr
    assert [told[key] for key in ("id", "title", "length", "min_length", "max_length", "seed")] == [
        1,
        "Zoë",
        7,
        5,
        9,
        4,
    ]
    assert told["settings"]["voice"] == "I"
    assert told["models"] == {"scripted": "1", "scripted eyes": "1"}
    assert [photo["path"] for photo in told["photos"]] == list(map(str, paths))
    assert set(told["photos"][0]) == {
        "path",
        "width",
        "height",
        "taken",
        "position",
        "place",
        "caption",
        "themes",
        "note",
    }
    assert [s["photo"] for s in told["sentences"] if s["kind"] == "photo"] == [0, 1, 2, 3, 4]
    assert [s["text"] for s in told["sentences"] if s["kind"] == "bridge"] == [
        b["text"] for b in told["bridges"] if b["shown_from"] <= 7
    ]
    assert set(told["graph"]["path"]) < {node["id"] for node in told["graph"]["nodes"]}
    assert set(told.pop("timings")) == {"load", "read", "see", "infer", "plan", "write", "bridge"}
    assert told.pop("device") == "paper"
    assert json.loads(run("show", 1, "--json").stdout) == told
    assert [(row["id"], row["title"]) for row in json.loads(run("list", "--json").stdout)] == [(1, "Zoë")]
    assert [path.read_bytes() for path in paths] == before


def test_list_finds_stories_by_word_and_id(run, album):
    paths = album(2)
    for title in ("Zoë's picnic", "Skis"):
        run("tell", *paths, "--title", title)
    for words, found in [(["ZOE", "pic"], [1]), (["kite"], [2, 1]), (["-skis"], [2]), (["zoe", "OR", "skis"], [])]:
        assert [row["id"] for row in json.loads(run("list", *words, "--json").stdout)] == found
    assert "Up went a kite" in run("list", "went").stdout


def test_a_story_that_is_not_written_yet_is_listed_but_not_shown(run, draft, copies, tmp_path):
    Library().add(draft, copies)
    assert "Untitled story" in run("list").stdout
    for result in (run("show", 1), run("export", 1, tmp_path / "a.html")):
        assert (result.exit_code, "choose Generate" in result.stderr) == (1, True)


def test_a_story_outlives_its_originals(run, album, tmp_path):
    folder = album()[0].parent
    run("tell", folder)
    shutil.rmtree(folder)
    assert run("export", 1, tmp_path / "a.html", "--length", 9).exit_code == 0
    assert (tmp_path / "a.html").read_text(encoding="utf-8").count("Then came") == 4
    assert len(run("show", 1, "--length", 6).stdout.splitlines()) == 2 + 6


def test_a_story_file_comes_back_equal_in_a_new_library(run, tmp_path, home, monkeypatch):
    run("tell", make_trip(tmp_path / "trip"), "--pick", 14, "--companions", 1)
    shown = run("show", 1, "--json", "--length", 20).stdout
    for name in ("a.vistdesk", "a.json"):
        assert "GPS positions" in run("export", 1, tmp_path / name, "--length", 20, "--everything").stderr
    assert (tmp_path / "a.json").read_text(encoding="utf-8") == shown
    monkeypatch.setenv("VISTDESK_HOME", str(tmp_path / "new"))
    assert run("import", tmp_path / "a.vistdesk", "--json").stdout == run("show", 1, "--json").stdout == shown
    assert sorted(os.listdir(tmp_path / "new" / "photos")) == sorted(os.listdir(home / "photos"))


def test_the_people_of_a_story_are_remembered_until_forgotten(run, album):
    run("tell", *album(2), "--people", "my sister Maya, Tom (me)")
    assert run("people").stdout == "Maya (my sister)\nTom (me)\n"
    assert run("people", "--forget", "maya").stdout == "Tom (me)\n"
    assert "nobody called Maya" in run("people", "--forget", "Maya").stderr


def test_deleting_removes_the_copies_that_no_other_story_uses(run, album, home):
    paths = album(3)
    run("tell", *paths, "--title", "Secret")
    run("tell", paths[0])
    assert (run("delete", 1).exit_code, Library().find()) == (1, [2, 1])
    assert run("delete", 1, "--yes").stderr == "Deleted story 1.\n"
    assert (len(os.listdir(home / "photos")), Library().find()) == (1, [2])
    assert b"Secret" not in (home / "library.db").read_bytes()
    with Library().open_for_undo():
        assert "when the last window closes" in run("delete", 2, "--yes").stderr
    assert not os.listdir(home / "photos")
    assert all(path.exists() for path in paths)


def test_deleting_names_the_backups_that_may_still_hold_the_words(run, album, home):
    run("tell", *album(1), "--title", "Secret")
    (backups := home / "backups").mkdir(exist_ok=True)
    shutil.copy(home / "library.db", backups / "library-sound.db")
    assert "for good" in run("delete", 1).stderr
    left = [backups / name for name in ("library-damaged.db", "unusable-1.db", "unusable-2.db-wal")]
    for path in left:
        path.write_bytes(b"Secret" * 100)
    assert "for good" not in run("delete", 1).stderr
    assert run("delete", 1, "--yes").stderr.splitlines()[2:] == [f"  {path}" for path in left]
    assert sorted(path for path in backups.iterdir() if b"Secret" in path.read_bytes()) == left


def test_deleting_blames_no_window_for_a_full_disk(run, album, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    run("tell", *album(1))
    monkeypatch.setattr("vistdesk.library.store.erase_deleted", fail)
    said = run("delete", 1, "--yes").stderr
    assert ("No space left on device" in said, "window closes" in said, Library().find()) == (True, False, [])


def test_a_server_elsewhere_is_announced(run, album):
    assert "photos leave this computer" in run("tell", *album(1), "--captioner-server", "gpu.example").stderr


def test_each_loads_once_and_goes_on_past_a_bad_album(run, loads, album, tmp_path, home):
    result = run("tell", album(2, "a")[0].parent, tmp_path / "gone", album(3, "b")[0].parent, "--each", "--no-save")
    stories = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(story["id"], story["min_length"]) for story in stories] == [(None, 2), (None, 3)]
    assert result.exit_code == 1
    assert "gone" in result.stderr
    assert loads == ["auto"]
    assert not list(home.iterdir())


def test_a_bad_file_among_good_ones_is_skipped_and_named(run, album, tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    paths = [*album(2), tmp_path / "notes.txt"]
    for command in ("tell", "photos"):
        result = run(command, *paths, "--json")
        assert [skipped["path"] for skipped in json.loads(result.stdout)["skipped"]] == [str(paths[-1])]
        assert "notes.txt: it is not an image" in result.stderr


def test_a_large_folder_is_picked_from(run, tmp_path):
    folder = make_bursts(tmp_path / "day")
    assert len(json.loads(run("photos", folder, "--json").stdout)["photos"]) == 24
    assert "Picked 6 of 24" in run("tell", folder).stderr
    wishes = (folder, "--pick", 3, "--keep", folder / "2-1.jpg", "--companions", 1, "--json")
    listed, told = (json.loads(run(command, *wishes).stdout)["photos"] for command in ("photos", "tell"))
    assert [photo["path"] for photo in listed] == [photo["path"] for photo in told]
    assert str(folder / "2-1.jpg") in [photo["path"] for photo in told]
    companions = [len(photo.get("companions", ())) for photo in told]
    assert max(companions) == 1
    for name, picture in (("a.html", "<img"), ("a.md", "![")):
        run("export", 2, tmp_path / name)
        assert (tmp_path / name).read_text(encoding="utf-8").count(picture) == 3 + sum(companions)


def test_a_trip_is_printed_and_exported_in_chapters(run, tmp_path):
    told = json.loads(run("tell", make_trip(tmp_path / "trip"), "--pick", 40, "--json").stdout)
    assert [i for chapter in told["chapters"] for i in chapter["photos"]] == list(range(40))
    assert {0, 14, 28} <= {chapter["photos"][0] for chapter in told["chapters"]}
    assert told["photos"][14]["place"] == "Florence"
    shown = [run("show", 1).stdout]
    for name in ("a.html", "a.md"):
        run("export", 1, tmp_path / name)
        shown.append((tmp_path / name).read_text(encoding="utf-8"))
        assert "Thursday 2 May 2024 · Florence" in shown[-1]
    assert all(chapter["heading"] in text for chapter in told["chapters"] for text in shown)


def test_more_photos_than_a_story_holds_are_refused_by_name(run, loads, tmp_path):
    paths = [tmp_path / f"{i}.jpg" for i in range(201)]
    for i, path in enumerate(paths):
        scene(i).resize((40, 30)).save(path)
    result = run("tell", *paths)
    assert (result.exit_code, loads) == (1, [])
    assert "200.jpg: that makes more than 200 photos" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tell"], "No photos were given"),
        (["tell", "gone.jpg"], "gone.jpg: there is no such file"),
        (["tell", "empty"], "no photos in empty"),
        (["tell", "words.jpg"], "words.jpg: it is not an image"),
        (["tell", "album", "--length", 10], "5 photos give 5 to 9"),
        (["tell", "album", "--length", 0], "5 photos give 5 to 9"),
        (["tell", "album", "--place", "x" * 201], "limit is 200"),
        (["tell", "album", "--people", "x" * 401], "limit is 400"),
        (["tell", "album", "--about", "x" * 601], "limit is 600"),
        (["tell", "album", "--pick", 201], "1 to 200 photos"),
        (["tell", "album", "--pick", 0], "1 to 200 photos"),
        (["tell", "album", "--keep", "words.jpg"], "words.jpg: a photo to keep must be one of those"),
        (["photos", "words.jpg"], "words.jpg: it is not an image"),
        (["show", 7], "no story 7"),
        (["show", 10**30], "no story"),
        (["export", 7, "a.html"], "no story 7"),
    ],
)
def test_bad_input_gets_one_message_before_any_model_loads(
    run, loads, album, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    album()
    (tmp_path / "empty").mkdir()
    (tmp_path / "words.jpg").write_text("hello")
    result = run(*arguments)
    assert (result.exit_code, result.stdout, loads) == (1, "", [])
    assert len(result.stderr.splitlines()) == 1
    assert message in result.stderr


def test_a_story_that_cannot_be_saved_is_still_printed(run, album, monkeypatch):
    def full(*arguments):
        raise VistdeskError("The disk is full.")

    monkeypatch.setattr(Library, "add", full)
    result = run("tell", *album())
    assert result.exit_code == 1
    assert "Up went a kite" in result.stdout
    assert "The disk is full." in result.stderr


@pytest.mark.parametrize(
    "arguments", [["show", "1", "--length", "9"], ["list"], ["export", "1", "a.md"], ["photos", "album"]]
)
def test_reading_commands_import_neither_torch_nor_qt(story, copies, tmp_path, arguments):
    Library().add(story, copies)
    command = [sys.executable, "-X", "importtime", "-m", "vistdesk", *arguments]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "transformers", "PySide6"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_window_and_doctor_say_so(run, monkeypatch, home):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert "no display" in run().stderr
    report = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "vistdesk", "doctor"], capture_output=True, encoding="utf-8", check=True
    ).stdout
    for expected in ("no display", str(home), "SmolVLM", "writer: ready", "Device"):
        assert expected in report


@pytest.mark.parametrize(
    "content",
    [
        "A café.\nA dog.\nA dog.\n".encode(),
        "\ufeff1. A café.\r\n\r\n2) A dog. \r\n- A  dog.".encode(),
        "A cafe\u0301.\rA dog.\r---\rA dog.".encode("utf-16"),
        "A café.\nA dog.\nA dog.\n".encode("cp1252"),
    ],
)
def test_a_story_is_told_from_captions_however_they_were_saved(run, scripted, tmp_path, content):
    (tmp_path / "day.txt").write_bytes(content)
    told = json.loads(run("tell", "--captions", tmp_path / "day.txt", "--json").stdout)
    assert [photo["caption"] for photo in told["photos"]] == ["A café.", "A dog.", "A dog."]
    assert (told["min_length"], told["max_length"], scripted.asked("see")) == (3, 5, [])
    assert run("export", told["id"], tmp_path / "day.html").exit_code == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "day.txt: No such file"),
        (b"\n \n", "day.txt: it has no captions"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x81\x8d", "day.txt: it is not plain text"),
        (b"A dog.\n" + b"x" * 201, "day.txt, line 2: The caption has 201 characters"),
        (b"A dog.\n" * 201, "day.txt, line 201: a story holds at most 200"),
        (b"A dog.\n" * 50_000, "day.txt: it is larger than 200 KB"),
    ],
    ids=range(6),
)
def test_bad_captions_are_refused_before_any_model_loads(run, loads, tmp_path, content, message):
    if content:
        (tmp_path / "day.txt").write_bytes(content)
    result = run("tell", "--captions", tmp_path / "day.txt")
    assert (result.exit_code, loads) == (1, [])
    assert message in result.stderr


def test_the_weights_are_used_and_saved(run, album):
    folder = album()[0].parent
    told = [json.loads(run("tell", folder, "--json", "--weights", name).stdout) for name in ("cosine", "Learned-PMI")]
    assert told[0]["graph"]["edges"] != told[1]["graph"]["edges"]
    assert json.loads(run("show", 2, "--json").stdout)["settings"]["weights"] == "learned-pmi"


def test_relations_are_added_whole_or_not_at_all_and_reach_the_bridges(run, album, tmp_path):
    good, more, bad = (tmp_path / f"{name}.csv" for name in ("good", "more", "bad"))
    good.write_text('kite,"climbs, slowly, into",2\n')
    more.write_text('KITE,"climbs, slowly, into",2\ndog,fetches,ball\n')
    bad.write_text("cat,chases,mouse\nroad,beach\n")
    assert run("relations", good).exit_code == 0
    listed = run("relations").stdout
    assert listed == 'subject,relation,object\nkite,"climbs, slowly, into",2\n'
    refused = run("relations", "--clear", more, bad)
    assert (refused.exit_code, "bad.csv, line 2" in refused.stderr, run("relations").stdout) == (1, True, listed)
    assert "1 added, 0 forgotten, 2 in all" in run("relations", more).stderr
    rivals = json.loads(run("tell", *album(), "--json").stdout)["bridges"][1]["rivals"]
    assert [rival["idea"] for rival in rivals if rival["source"] == "user"] == ["kite - climbs, slowly, into - 2"]
    assert "2 forgotten, 0 in all" in run("relations", "--clear").stderr


def test_damaged_relations_are_explained_and_left_alone(run, home):
    (home / "relations.json").write_text("[{")
    assert "relations.json: your relations cannot be read" in run("relations", "--clear").stderr
    assert (home / "relations.json").read_text() == "[{"


def test_the_owner_says_who_is_in_a_photo_what_to_tell_of_it_and_which_is_the_cover(run, tmp_path, loads):
    folder = make_bursts(tmp_path / "day")
    first, second = folder / "0-0.jpg", folder / "0-1.jpg"
    owner = "--people", "our daughter Emma, her dad Tom", "--about", " Up  at five. "
    refused = run("tell", folder, *owner, "--who", first, "Emma and Bob")
    assert (refused.exit_code, "“Bob” is not among the story's people" in refused.stderr, loads) == (1, True, [])
    run("tell", folder, *owner, "--who", first, "tom", "--note", second, "Emma's turn", "--cover", second)
    story = Library().get(1)
    assert [(m.photo.path, m.people, m.note) for m in story.moments[:2]] == [
        (str(first), ("Tom",), ""),
        (str(second), None, "Emma's turn"),
    ]
    assert (story.cover, story.settings.about) == (story.moments[1].photo.id, "Up at five.")
