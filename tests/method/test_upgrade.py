"""A story of the first release keeps its words.

That release made `first-release.zip` with its scripted models: a library, the same story as a file, and in `words.json`
what it showed. The story has 13 photos in two chapters, with people, notes, a pin, a ban, retries and typed words.
"""

import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from tests.scripted import make_photo, tell
from vistdesk.album.gathering import copied, gather
from vistdesk.export.formats.archive import read_archive
from vistdesk.library.store import Library
from vistdesk.method.upgrade import VERSION, opened
from vistdesk.story import edits
from vistdesk.story.stretch import sentences, stretched
from vistdesk.story.value import Idea


@pytest.fixture
def copies(home):
    shutil.unpack_archive(Path(__file__).with_name("first-release.zip"), home)
    return Library().copies


@pytest.fixture
def old(copies):
    return Library().get(1)


@pytest.fixture
def stored(copies, home):
    with zipfile.ZipFile(home / "story.vistdesk") as file:
        return json.loads(file.read("story.json"))["story"]


def put_in(fields, change):
    for name, value in change.items():
        put_in(fields[name], value) if isinstance(value, dict) else fields.update({name: value})


def words(story):
    found = {"title": story.title.text} | {f"heading {c}": each.heading.text for c, each in enumerate(story.chapters)}
    for moment in story.moments:
        number = int(Path(moment.photo.path).stem)
        found |= {f"caption {number}": moment.caption.text, f"photo {number}": moment.sentence.text}
        found |= {f"bridge {number}": moment.bridge.sentence.text} if moment.bridge else {}
    return found


def changed(before, after):
    new = words(after)
    return {name for name, text in words(before).items() if new.get(name) != text}


def test_the_library_and_the_file_give_the_same_story_with_every_word(old, home, copies):
    shown = json.loads((home / "words.json").read_bytes())
    assert read_archive(home / "story.vistdesk", copies) == old
    assert [old.title.text, *(each.heading.text for each in old.chapters)] == [shown["title"], *shown["headings"]]
    for length, texts in {"0": shown["recommended"], **shown["lengths"]}.items():
        assert [sentence.text for sentence in sentences(stretched(old, int(length) or None))] == texts
    assert old.models == (("scripted", "1"),)


def test_the_pipeline_finds_nothing_to_do(old, scripted, copies):
    after = tell(replace(old, settled=False), scripted.models(), copies)
    assert (words(after), scripted.calls) == (words(old), [])
    Library().replace(1, after)
    assert Library().get(1) == after


@pytest.mark.parametrize(
    ("edit", "place", "details", "touched"),
    [
        (edits.with_sentence, 3, ["photo", "Mine."], "photo 3"),
        (edits.with_sentence, 3, ["bridge", "Mine."], "bridge 3"),
        (edits.another_sentence, 3, ["photo"], "photo 3"),
        (edits.another_sentence, 3, ["bridge"], "bridge 3"),
        (edits.with_kept, 3, ["photo", True], ""),
        (edits.with_note, 3, ["a gale"], "photo 3, bridge 2, bridge 3"),
        (edits.with_note, 9, [""], "photo 9, bridge 8, bridge 9"),
        (edits.with_caption, 3, ["A cat."], "caption 3, photo 3, bridge 2, bridge 3"),
        (edits.turned, 3, [1], "caption 3, photo 3, bridge 2, bridge 3"),
        (edits.with_landmark, 3, ["Big Ben"], "photo 3, bridge 2, bridge 3"),
        (edits.with_people, 3, [["Tom"]], "photo 3"),
        (edits.pinned, 3, [Idea("after", "to nap")], "photo 3"),
        (edits.released, 2, [Idea("after", "to rest")], "photo 2"),
        (edits.banned, 3, [Idea("after", "to nap")], "photo 3, bridge 2, bridge 3"),
        (edits.with_bridge_idea, 3, ["to nap"], "bridge 3"),
        (edits.with_bridge, 3, [], ""),
        (edits.without_bridge, 3, [], ""),
        (edits.cropped, 3, [(0, 0, 0.5, 0.5)], ""),
        (edits.moved, 1, [2], "bridge 0, bridge 1, bridge 2"),
    ],
    ids=lambda value: getattr(value, "__name__", None),
)
def test_an_edit_changes_what_it_touches_and_no_more(old, scripted, copies, edit, place, details, touched):
    edited = edit(old, old.moments[place].photo.id, *details)
    after = tell(replace(edited, settled=False), scripted.models(), copies)
    assert changed(old, after) == {*touched.split(", ")} - {""}


def test_an_added_photo_changes_only_the_old_ending_and_a_removed_one_only_its_gap(old, scripted, copies, tmp_path):
    photos = copied(gather([make_photo(tmp_path / "99.jpg", 40)]), copies).photos
    more = tell(edits.with_photos(old, photos), scripted.models(), copies)
    assert changed(old, more) == {"photo 12"}
    fewer = tell(edits.without_photo(more, old.moments[2].photo.id), scripted.models(), copies)
    assert changed(more, fewer) == {"caption 2", "photo 2", "bridge 1", "bridge 2"}


@pytest.mark.parametrize(
    ("place", "change", "touched"),
    [
        (0, {}, ""),
        (3, {"sentence": {"draw": 7}}, "photo 3"),
        (3, {"bridge": {"sentence": {"draw": 7}}}, "bridge 3"),
        (3, {"note": "a gale"}, "photo 3"),
        (3, {"photo": {"turns": 1}}, "caption 3, photo 3, bridge 2, bridge 3"),
        (3, {"sentence": {"generated": "", "basis": ""}}, "photo 3"),
    ],
    ids=["nothing", "retry", "bridge retry", "note", "turn", "cancelled"],
)
def test_a_rewrite_that_was_still_to_come_is_made_and_no_other(stored, scripted, copies, place, change, touched):
    put_in(stored["chapters"][0]["moments"][place], change)
    before = opened(json.dumps(stored | {"settled": False}), 1)
    assert changed(before, tell(before, scripted.models(), copies)) == {*touched.split(", ")} - {""}


@pytest.mark.parametrize(
    ("change", "parts"), [({"settings": {"seed": 99}}, "photo bridge title heading"), ({"weights": "pmi"}, "photo")]
)
def test_another_story_or_other_weights_that_were_still_to_come_are_made(stored, scripted, copies, change, parts):
    put_in(stored, change | {"settled": False})
    before = opened(json.dumps(stored), 1)
    wanted = {name for name in words(before) if name.split()[0] in parts.split()} - {"photo 5", "bridge 7"}
    assert changed(before, tell(before, scripted.models(), copies)) == wanted


@pytest.mark.parametrize(("place", "touched"), [(2, ""), (5, ""), (6, ""), (7, "photo 8"), (12, "photo 11")])
def test_two_chapters_that_become_one_and_two_again_keep_their_sentences(old, scripted, copies, place, touched):
    """Twelve photos are one chapter, which names one town on arrival in place of two."""
    photo = old.moments[place].photo
    fewer = tell(edits.without_photo(old, photo.id), scripted.models(), copies)
    more = tell(edits.moved(edits.with_photos(fewer, [photo]), photo.id, place), scripted.models(), copies)
    assert [len(story.chapters) for story in (old, fewer, more)] == [2, 1, 2]
    for before, after in ((old, fewer), (fewer, more)):
        assert {name for name in changed(before, after) if "photo" in name} - {f"photo {place}"} == {touched} - {""}


def test_another_story_is_todays_but_for_the_users_words(old, scripted, copies):
    after = tell(edits.another_story(old), scripted.models(), copies)
    same = {name for name, text in words(old).items() if words(after)[name] == text and "caption" not in name}
    assert (same, len(scripted.asked("see"))) == ({"photo 5", "bridge 7"}, 12)
    assert "to rest" in after.moments[2].sentence.text


@pytest.mark.parametrize(("version", "reason"), [(VERSION + 1, "newer"), (0, "impossible"), (1, "chapters")])
def test_what_cannot_be_upgraded_is_refused_with_the_reason(version, reason):
    with pytest.raises(ValueError, match=reason):
        opened("{}", version)


def test_todays_fingerprints_are_those_that_stored_stories_hold(old):
    """If this fails, add a step to upgrade.py, or the first edit of a stored story would rewrite all of it."""
    moment, chapter = old.moments[1], old.chapters[0]
    made = (moment.caption, moment.commonsense, moment.sentence, moment.bridge.sentence)
    bases = [each.basis[:6] for each in (*made, chapter.occasion, chapter.graph, old.title)]
    assert (VERSION, bases) == (2, "2c5c65 99bbc7 ad69c6 8afafd 3d20dd cbcc95 23ed78".split())
