"""What an export gives away."""

import base64
import io
import json
import re
import zipfile
from dataclasses import fields, is_dataclass, replace
from typing import get_args, get_type_hints

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from tests.camera import make_trip
from tests.scripted import tell
from vistdesk.album.cards import card_picture
from vistdesk.album.gathering import copied, gather
from vistdesk.album.photo import Skipped
from vistdesk.app.begin import StoryOptions, begin_from_captions
from vistdesk.export import privacy
from vistdesk.export.formats import FORMATS
from vistdesk.export.formats.archive import read_archive
from vistdesk.export.job import Job
from vistdesk.export.saving import export
from vistdesk.story import edits
from vistdesk.story.stretch import length_range, sentences, stretched
from vistdesk.story.value import Idea, Rival, Story, Text, new_story

SECRETS = "NOTE ABOUT OVERRULED RUNNERUP SKIPPED CAMERA DESCRIBED TAGGED RELATION DELETED MODELFOLDER".split()


def classes_in(kind):
    yield from [kind] if is_dataclass(kind) else []
    for inner in get_args(kind):
        yield from classes_in(inner)


def test_every_field_of_the_stored_story_is_sent_or_private():
    waiting, seen = [Story], set()
    while waiting:
        seen.add(kind := waiting.pop())
        named = privacy.FIELDS.get(kind, privacy.Fields(""))
        assert sorted(f"{named.sent} {named.private}".split()) == sorted(field.name for field in fields(kind)), (
            f"Name each field of {kind.__name__} once in export/privacy.py, as sent or as private."
        )
        hints = get_type_hints(kind)
        waiting += [inner for name in named.sent.split() for inner in classes_in(hints[name]) if inner not in seen]
    assert seen == set(privacy.FIELDS)


def test_a_field_that_nobody_named_is_not_sent(story, monkeypatch):
    monkeypatch.setitem(privacy.FIELDS, Story, privacy.Fields("chapters"))
    assert privacy.without_private(replace(story, dedication="For Ann")).dedication == ""


@pytest.fixture
def secretive(tmp_path, scripted, copies):
    story = tell(
        new_story(copied(gather([make_trip(tmp_path / "trip")]), copies).photos[:3]), scripted.models(), copies
    )
    first, second, _ = story.moments
    photo = replace(first.photo, camera="CAMERA", description="DESCRIBED", people=("TAGGED",))
    typed = Text("OVERRULED", "Mine.")
    bridge = replace(first.bridge, sentence=typed, idea="OVERRULED", rivals=(Rival("RELATION", "user", 1.0),))
    story = story.with_moment(replace(first, photo=photo, note="NOTE", sentence=typed, bridge=bridge))
    story = story.with_moment(
        replace(
            second,
            caption=Text("OVERRULED", second.caption.text),
            themes=("OVERRULED",),
            sentence=replace(second.sentence, others=("RUNNERUP",), by=(("MODELFOLDER", "folder"),)),
            bridge=replace(second.bridge, sentence=Text("DELETED")),
            gap="deleted",
        )
    )
    return replace(
        story,
        title=typed,
        settings=replace(story.settings, about="ABOUT"),
        skipped=(Skipped("SKIPPED.pdf", "it is no photo"),),
    )


def all_in(files):
    content = b"".join(path.read_bytes() for path in files)
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    if content.startswith(b"%PDF"):
        return content + " ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).encode()
    return content


@pytest.mark.parametrize("suffix", [known.suffixes[0] for known in FORMATS])
@pytest.mark.usefixtures("small_film")
def test_no_export_holds_a_position_a_path_or_private_words(secretive, copies, home, tmp_path, suffix):
    content = all_in(export(Job(secretive, copies, home / f"a{suffix}", narration=False)).files)
    secrets = [tmp_path.name, "trip/", "41.890", "Exif\0", *(word for word in SECRETS if word != "NOTE")]
    assert [secret for secret in secrets if secret.encode() in content] == []
    assert b'"NOTE"' not in content


def test_everything_holds_them_all_and_says_so(secretive, copies, home, tmp_path):
    exported = export(Job(secretive, copies, home / "a.vistdesk", everything=True))
    assert all(secret.encode() in all_in(exported.files) for secret in [tmp_path.name, "41.890", *SECRETS])
    assert "GPS" in exported.cautions[0].text


def test_json_keeps_its_keys(secretive, copies, home):
    sent, whole = (
        json.loads(export(Job(secretive, copies, home / "a.json", everything=everything)).target.read_bytes())
        for everything in (False, True)
    )
    assert (sent.keys(), sent["photos"][0].keys()) == (whole.keys(), whole["photos"][0].keys())
    assert [sent["photos"][0][key] for key in ("path", "position", "note")] == [None, None, ""]
    assert sent["sentences"] == whole["sentences"]


def test_a_sent_story_stretches_and_steers_and_an_edit_spares_its_other_sentences(story, scripted, copies, home):
    noted, steered = story.moments[1].photo.id, story.moments[3].photo.id
    story = tell(edits.with_note(story, noted, "windy"), scripted.models(), copies)
    sent = read_archive(export(Job(story, copies, home / "a.vistdesk")).target, home)
    assert (length_range(sent), sent.moment(noted).note) == ((5, 9), "")
    assert all(sentences(stretched(sent, n)) == sentences(stretched(story, n)) for n in range(5, 10))
    after = tell(edits.pinned(sent, steered, Idea("after", "to sing")), scripted.models(), home)
    assert [m.photo.id for m in after.moments if m.sentence.text != story.moment(m.photo.id).sentence.text] == [steered]


def test_what_a_crop_left_out_is_not_sent(story, copies, home):
    photo = story.moments[0].photo
    Image.new("RGB", (64, 48), "red").save(copies / photo.copy)
    read_archive(export(Job(edits.cropped(story, photo.id, (0, 0, 0.5, 1)), copies, home / "a.vistdesk")).target, home)
    with Image.open(home / photo.copy) as sent:
        assert sent.getpixel((4, 4))[1] < 20 < sent.getpixel((60, 4))[1]


@pytest.mark.parametrize("suffix", [".html", ".md", ".docx", ".pdf"])
def test_a_caption_is_no_hidden_alt_text(story, copies, home, suffix):
    story = story.with_moment(replace(story.moments[0], caption=Text("UNSEEN")))
    assert b"UNSEEN" not in all_in(export(Job(story, copies, home / f"a{suffix}")).files)


def test_a_corrected_caption_is_on_its_card(scripted, copies, home):
    story = tell(begin_from_captions({"line 1": "my secret word"}, copies, StoryOptions()), scripted.models(), copies)
    story = edits.with_caption(story, story.photos[0].id, "A kite")
    page = export(Job(story, copies, home / "a.html")).target.read_text("utf-8")
    read_archive(export(Job(story, copies, home / "a.vistdesk")).target, home)
    for source in (io.BytesIO(base64.b64decode(re.search('base64,([^"]+)', page)[1])), home / story.photos[0].copy):
        with Image.open(source) as card:
            assert abs(np.asarray(card, int) - np.asarray(card_picture("A kite"))).max() < 60


def test_markdown_again_leaves_no_removed_photo_and_spares_the_users(story, copies, home):
    first = export(Job(story, copies, home / "a.md")).files
    (theirs := home / "a-photos" / "07-0123456789.jpg").write_bytes(first[0].read_bytes())
    again = export(Job(edits.without_photo(story, story.photos[2].id), copies, home / "a.md")).files
    assert (set((home / "a-photos").iterdir()), len(again)) == ({theirs, *again[:-1]}, 5)


@pytest.mark.parametrize(("about", "note"), [("", "Bo's diagnosis came"), ("Bo's diagnosis came.", "")])
def test_a_hidden_bridge_that_repeats_the_owners_words_is_not_sent(story, about, note):
    first, second = story.moments[:2]
    bridge = replace(second.bridge, sentence=replace(second.bridge.sentence, generated="Then the diagnosis."))
    story = story.with_moment(replace(first, note=note)).with_moment(replace(second, bridge=bridge))
    sent = privacy.without_private(replace(story, chosen_length=5, settings=replace(story.settings, about=about)))
    assert [moment.bridge is None for moment in sent.moments[:3]] == [False, True, False]
