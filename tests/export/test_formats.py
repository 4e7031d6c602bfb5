import base64
import io
import os
from dataclasses import replace
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

from vistdesk.export.document import document_of
from vistdesk.export.formats.markdown import escape
from vistdesk.export.job import Job
from vistdesk.export.saving import export
from vistdesk.story.edits import turned
from vistdesk.story.stretch import sentences, stretched
from vistdesk.story.value import Text
from vistdesk.system.errors import VistdeskError

MARKUP = 'Zoë & <b>"冰島"</b> *x* [a](b) {{ 1 }}'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.images, self.text = set(), [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "img":
            self.images.append(dict(attrs)["src"])

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", ["my (day).html", "my (day).MD"])
def test_an_export_holds_the_text_as_text_and_every_photo(story, copies, tmp_path, name):
    story = stretched(replace(story, title=Text(edited=MARKUP)), 7)
    story = story.with_moment(
        replace(story.moments[0], sentence=Text(edited=f"1. {MARKUP}"), caption=Text(edited=MARKUP))
    )
    export(Job(story, copies, tmp_path / name))
    written = (tmp_path / name).read_text(encoding="utf-8")
    page = Page(written if name.endswith("html") else MarkdownIt().render(written))
    shown = sentences(story)
    for sentence in sentences(stretched(story, 9)):
        assert (sentence.text in page.text) == (sentence in shown)
    assert page.text.count(MARKUP) >= 2
    assert not page.tags & {"b", "em", "a", "ol"}
    assert str(tmp_path) not in written
    assert len(page.images) == 5
    for source in page.images:
        embedded = source.startswith("data:")
        with Image.open(
            io.BytesIO(base64.b64decode(source.partition(",")[2])) if embedded else tmp_path / unquote(source)
        ) as picture:
            assert picture.size == (64, 48)


def test_a_turned_photo_is_exported_turned_clockwise(story, copies):
    photo = story.moments[0].photo
    picture = Image.new("RGB", (64, 48))
    picture.paste("white", (0, 0, 16, 16))
    picture.save(copies / photo.copy)
    exported = document_of(turned(story, photo.id, 1), copies).passages[0].picture.opened(64)
    assert exported.size == (48, 64)
    assert min(exported.getpixel((42, 6))) > 200


@given(st.text("a1 .)-+=#*_`[]()<>&;!\\|~:", min_size=1).filter(str.strip))
def test_markdown_shows_any_text_as_it_is(text):
    page = Page(MarkdownIt().render(escape(text)))
    assert page.tags == {"p"}
    assert page.text.strip() == " ".join(text.split())


@pytest.mark.parametrize(("name", "cause"), [("a.gif", ".html, .pdf"), ("nowhere/a.html", "no folder")])
def test_a_bad_target_is_named(story, copies, tmp_path, name, cause):
    with pytest.raises(VistdeskError, match=cause):
        export(Job(story, copies, tmp_path / name))
    assert not (tmp_path / name).exists()


def test_a_failed_export_leaves_the_older_file(story, copies, home, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (home / "a.html").write_text("older")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(VistdeskError, match=r"a\.html.*No space left"):
        export(Job(story, copies, home / "a.html"))
    assert [path.read_text() for path in home.iterdir()] == ["older"]
