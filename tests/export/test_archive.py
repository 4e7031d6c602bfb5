import io
import json
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from vistdesk.export.formats.archive import read_archive
from vistdesk.export.job import Job
from vistdesk.export.saving import export
from vistdesk.story import edits
from vistdesk.story.value import Idea
from vistdesk.system.errors import VistdeskError


@pytest.fixture
def file(story, copies, tmp_path):
    export(Job(story, copies, tmp_path / "day.vistdesk"))
    return tmp_path / "day.vistdesk"


def rewritten(file, change, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    contents = members["story.json"] = json.loads(members["story.json"])
    change(members, contents["story"])
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))


def first(story):
    return story["chapters"][0]["moments"][0]


def jpeg(size):
    Image.new("L", size).save(content := io.BytesIO(), "JPEG")
    return content.getvalue()


def test_a_story_with_unsettled_edits_comes_back_equal(story, copies, home, tmp_path):
    photo = story.moments[1].photo.id
    story = edits.pinned(edits.with_sentence(story, photo, "bridge", "Mine."), photo, Idea("after", "to sing"))
    story = edits.moved(edits.turned(story, photo, 1), photo, 4)
    export(Job(story, copies, tmp_path / "day.vistdesk", everything=True))
    assert read_archive(tmp_path / "day.vistdesk", home) == story
    assert {p.name: p.read_bytes() for p in home.iterdir()} == {p.name: p.read_bytes() for p in copies.iterdir()}


def test_the_first_format_still_opens(home):
    story = read_archive(Path(__file__).with_name("format-1.vistdesk"), home)
    assert (story.title.text, story.moments[0].note, len(list(home.iterdir()))) == ("Zoë's kites", "windy", 2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda members, story: members["story.json"].update(format=99, story=0), "newer vistdesk"),
        (lambda members, story: members.pop("story.json"), "it has no story.json"),
        (lambda members, story: members.popitem(), "it has no photos/"),
        (lambda members, story: members.update({"story.json": b" " * 17_000_000}), "larger than 16 MB"),
        (lambda members, story: members.update({"story.json": b'{"a":' + b"[" * 99_999}), "damaged"),
        (lambda members, story: members.update({list(members)[1]: jpeg((2049, 1))}), "damaged or too large"),
        (lambda members, story: members.update({list(members)[1]: jpeg((99, 99))[:-99]}), "damaged or too large"),
        (lambda members, story: first(story)["photo"].update(id="../../escaped"), "facts are impossible"),
        (lambda members, story: first(story)["photo"].update(height=0), "facts are impossible"),
        (lambda members, story: story.update(chapters=story["chapters"] * 41), "205 photos"),
        (lambda members, story: story["chapters"][0]["graph"]["nodes"].pop(1), "graph is broken"),
    ],
)
def test_a_damaged_or_oversized_file_is_refused_by_name(file, home, change, message):
    rewritten(file, change)
    with pytest.raises(VistdeskError, match=rf"day\.vistdesk cannot be imported: .*{message}"):
        read_archive(file, home)


def test_what_is_no_story_file_is_refused(file, home, tmp_path):
    (tmp_path / "cut.vistdesk").write_bytes(file.read_bytes()[:-30])
    with (tmp_path / "huge.vistdesk").open("wb") as huge:
        huge.truncate(2_000_000_001)
    rewritten(file, lambda members, story: None, zipfile.ZIP_BZIP2)
    causes = {"cut": "cut short", "huge": "larger than 2,000 MB", "day": "damaged", "gone": "No such file"}
    for name, cause in causes.items():
        with pytest.raises(VistdeskError, match=rf"{name}\.vistdesk.*{cause}"):
            read_archive(tmp_path / f"{name}.vistdesk", home)
