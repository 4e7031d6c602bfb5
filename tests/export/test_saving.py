"""What an export may replace, and what it leaves when it is stopped."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from vistdesk.export.formats import FORMATS
from vistdesk.export.job import Job
from vistdesk.export.saving import export
from vistdesk.library.store import Library
from vistdesk.story.value import Chapter
from vistdesk.system.errors import VistdeskError

posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals or a terminal")


def with_huge_xmp(path):
    (tags := PngInfo()).add_itxt("XML:com.adobe.xmp", "x" * 2_000_000, zip=True)
    Image.new("RGB", (9, 9)).save(path, pnginfo=tags)


def read_only(path):
    path.write_text("older")
    path.chmod(0o444)


def link_to_a_photo(path):
    path.with_name("photo.jpg").write_bytes(b"\xff\xd8\xff")
    path.symlink_to("photo.jpg")


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.png", with_huge_xmp, "a photo"),
        ("a.png", lambda path: path.write_bytes(b"\x89PNG\r\n\x1a\n\0\0"), "a photo"),
        ("a.PNG", lambda path: path.write_bytes(b"II*\0 a raw file"), "a photo"),
        ("a.pdf", lambda path: Image.new("RGB", (9, 9)).save(path, "JPEG"), "a photo"),
        pytest.param("a.txt", link_to_a_photo, "a photo", marks=posix),
        ("a.jpg", lambda path: Image.new("RGB", (9, 9)).save(path, comment="vistdesk"), "a photo"),
        ("a.mp4", lambda path: path.write_bytes(b"\0\0\0\x08ftyp\0\0\0\x08moov"), "a video"),
        ("a.html", read_only, "read-only"),
        ("relations.json", lambda path: path.write_text("[]"), "one of the library's own files"),
    ],
)
def test_some_files_are_never_replaced(story, copies, home, name, make, cause):
    make(home / name)
    before = (home / name).read_bytes()
    with pytest.raises(VistdeskError, match=f"{name} is {cause}"):
        export(Job(story, copies, home / name))
    assert (home / name).read_bytes() == before


def test_an_export_does_not_pose_as_the_librarys_relations(story, copies, home):
    with pytest.raises(VistdeskError, match="library's own"):
        export(Job(story, copies, home / "Relations.json"))


def test_a_picture_of_a_chapter_that_is_gone_is_removed(story, copies, home):
    export(
        Job(replace(story, chapters=(Chapter(story.moments[:2]), Chapter(story.moments[2:]))), copies, home / "a.png")
    )
    Image.new("RGB", (9, 9)).save(home / "a-3.png")
    export(Job(story, copies, home / "a.png"))
    assert sorted(path.name for path in home.iterdir()) == ["a-3.png", "a.png"]


@pytest.mark.parametrize(
    "suffix", [known.suffixes[0] for known in FORMATS if known.suffixes[0] not in ".txt .json .graphml"]
)
def test_an_export_reports_and_a_cancelled_one_leaves_nothing(story, copies, home, suffix):
    def cancel(progress):
        assert list(home.iterdir()) == [] or os.name != "posix"
        if progress.stage in ("export", "film"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export(Job(story, copies, home / f"a{suffix}", narration=False), cancel)
    assert list(home.iterdir()) == []


@posix
@pytest.mark.parametrize(
    ("name", "where"), [("SIGKILL", "typst.compile"), ("SIGKILL", "PIL.Image.Image.save"), ("SIGTERM", "os.fsync")]
)
def test_a_killed_export_leaves_nothing(story, copies, tmp_path, name, where):
    Library().add(story, copies)
    (folder := tmp_path / "out").mkdir()
    program = (
        "import os, signal, sys, typst, PIL.Image, vistdesk; story = vistdesk.load(1);"
        f"{where} = lambda *_, **__: os.kill(os.getpid(), signal.{name}); story.export(sys.argv[1])"
    )
    died = subprocess.run([sys.executable, "-c", program, folder / "a.pdf"], check=False)
    assert (died.returncode, list(folder.iterdir())) == (-getattr(signal, name), [])


@posix
@pytest.mark.parametrize(("answer", "replaced"), [(b"n\n", False), (b"y\n", True), (None, True)])
def test_only_a_terminal_is_asked_before_a_file_is_replaced(story, copies, tmp_path, answer, replaced):
    Library().add(story, copies)
    (tmp_path / "a.txt").write_text("older")
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer or b"n\n")
    command = [sys.executable, "-m", "vistdesk", "export", "1", tmp_path / "a.txt"]
    done = subprocess.run(command, stdin=terminal if answer else subprocess.DEVNULL, stderr=terminal, check=False)
    for end in (keyboard, terminal):
        os.close(end)
    assert (done.returncode == 0, (tmp_path / "a.txt").read_text() != "older") == (replaced, replaced)
