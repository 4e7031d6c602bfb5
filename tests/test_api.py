import shutil

import pytest

import vistdesk
from tests.camera import make_bursts
from vistdesk import api
from vistdesk.library.store import Library


@pytest.fixture(autouse=True)
def loads(monkeypatch, scripted):
    loads = []
    monkeypatch.setattr(api, "load_models", lambda *arguments: loads.append(1) or scripted.models())
    api._engine.cache_clear()
    return loads


def test_tell_load_stretch_and_export(album, tmp_path, loads):
    paths = album()
    story = vistdesk.tell(str(paths[0].parent), people="Maya", title="Kites", length=6)
    assert (story.id, story.title, len(story.sentences), story.min_length, story.max_length) == (1, "Kites", 6, 5, 9)
    assert isinstance(story, vistdesk.Story)
    assert "Maya" in str(story)
    assert vistdesk.load(1).to_dict() == story.to_dict()
    longest = story.stretch(9)
    assert set(story.sentences) < set(longest.sentences)
    assert longest.export(str(tmp_path / "a.vistdesk"), everything=True) == [tmp_path / "a.vistdesk"]
    assert vistdesk.load(tmp_path / "a.vistdesk").to_dict() == longest.to_dict() | {"id": None}
    unsaved = vistdesk.tell(paths[:2], save=False).stretch(3)
    shutil.rmtree(paths[0].parent)
    assert unsaved.export(tmp_path / "a.html")[0].read_text("utf-8").count("<img") == 2
    assert (Library().find(), loads) == ([1], [1])


@pytest.mark.parametrize(
    "wish", [{"voice": "you"}, {"length": 10}, {"length": 5.5}, {"pick": 0}, {"seed": 2**63}, {"device": "abacus"}]
)
def test_a_bad_wish_is_refused_before_any_model_loads(album, loads, wish):
    with pytest.raises(vistdesk.VistdeskError, match=next(iter(wish))):
        vistdesk.tell(album(), **wish)
    assert not loads


def test_a_story_that_cannot_be_saved_can_still_be_exported(album, monkeypatch, tmp_path):
    def full(*arguments):
        raise vistdesk.VistdeskError("The disk is full.")

    monkeypatch.setattr(Library, "add", full)
    with pytest.warns(UserWarning, match="not saved.*disk is full"):
        story = vistdesk.tell(album(1))
    assert (story.id, len(story.export(tmp_path / "a.md"))) == (None, 2)


def test_it_neither_prints_nor_names_the_command_lines_options(tmp_path, capfd):
    folder = make_bursts(tmp_path / "bursts")
    assert vistdesk.tell(folder).min_length == 6
    assert capfd.readouterr() == ("", "")
    with pytest.raises(vistdesk.VistdeskError) as refusal:
        vistdesk.tell(folder, pick=201)
    assert "--" not in str(refusal.value)


def test_the_owners_people_and_words_reach_the_story(album):
    paths = album(3)
    who = {paths[0]: "Al, Bo", str(paths[1]): ["Bo"]}
    vistdesk.tell(paths, people="Al, Bo", about="Windy.", who=who, notes={paths[2]: "at last"}, cover=paths[1])
    story = Library().get(1)
    assert [(m.people, m.note) for m in story.moments] == [(("Al", "Bo"), ""), (("Bo",), ""), (None, "at last")]
    assert (story.settings.about, story.cover) == ("Windy.", story.moments[1].photo.id)
    with pytest.raises(vistdesk.VistdeskError, match=r"2\.jpg: it is not one of the story's photos"):
        vistdesk.tell(paths[:2], notes={paths[2]: "at last"})
