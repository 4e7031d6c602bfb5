from datetime import timedelta
from pathlib import Path

import pytest
from PIL import Image, ImageEnhance, ImageFilter

from tests.camera import MORNING, make_bursts, make_trip, scene, shoot, tags, xmp
from vistdesk.album.gathering import gather
from vistdesk.album.pick.picks import Selection, chosen
from vistdesk.album.pick.propose import Picker, usual_count


@pytest.fixture
def bursts(tmp_path):
    return make_bursts(tmp_path / "bursts")


def picked(folder, count, **wishes):
    album = gather([folder])
    return [Path(album.photos[i].path).stem for i in Picker(album).pick(count, **wishes)]


def spoil(path, change, *, dated=True):
    with Image.open(path) as picture:
        change(picture).save(path, quality=90, exif=picture.getexif() if dated else b"")


@pytest.mark.parametrize("count", [6, None])
def test_one_from_each_burst(bursts, count):
    assert [name[0] for name in picked(bursts, count)] == list("012345")


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize(
    "fault",
    [
        lambda picture: picture.filter(ImageFilter.GaussianBlur(1.5)),
        lambda picture: picture.filter(ImageFilter.BoxBlur((4, 0))),
    ],
    ids=["out of focus", "shaken"],
)
def test_the_sharp_shot_of_a_burst_is_picked(bursts, fault, dated):
    sharp = [f"{number}-{number % 4}" for number in range(6)]
    for path in bursts.iterdir():
        spoil(path, Image.Image.copy if path.stem in sharp else fault, dated=dated)
    assert picked(bursts, 6) == sharp


def test_a_dark_photo_is_the_last_choice(tmp_path):
    folder = make_bursts(tmp_path / "day", shots=1)
    spoil(folder / "2-0.jpg", lambda picture: ImageEnhance.Brightness(picture).enhance(0.08))
    assert "2-0" not in picked(folder, 5)


def test_picks_are_spread_over_the_days_of_a_large_album(tmp_path):
    for i in range(180):
        day = (i >= 140) + (i >= 170)
        taken = MORNING + timedelta(days=day, minutes=i)
        scene(i).resize((120, 90)).save(tmp_path / f"{day}-{i}.jpg", exif=tags(taken))
    assert {name[0] for name in picked(tmp_path, 6)} == set("012")


def test_the_count_must_haves_and_unwanted_photos_are_honoured(bursts):
    names = picked(bursts, 9, musts={1, 2}, unwanted=range(4, 8))
    assert len(set(names)) == 9
    assert {"0-1", "0-2"} <= set(names)
    assert {name[0] for name in names} == set("02345")
    assert len(picked(bursts, 100)) == 24


def test_a_trip_gets_more_picks_than_a_day(tmp_path):
    photos = gather([make_trip(tmp_path / "trip")]).photos
    assert [usual_count(photos[:count]) for count in (5, 14, 40)] == [5, 8, 12]


def test_a_file_that_goes_bad_after_reading_is_skipped(bursts):
    picker = Picker(gather([bursts]))
    for path in bursts.glob("0-*"):
        path.write_bytes(b"")
    assert min(picker.pick(6)) >= 4
    assert len(picker.skipped) == 4


def test_companions_repeat_no_photo(bursts):
    picker = Picker(gather([bursts]))
    picks = picker.pick(2)
    companions = picker.companions(Selection(frozenset(picks)), 1)
    assert 0 < len(companions) == len(set(companions.values()))
    companions = picker.companions(Selection(frozenset(picks)), 3)
    assert len(companions) >= 3
    assert len({i // 4 for i in [*picks, *companions]}) == 2 + len(companions)


def test_a_swap_hands_on_the_companions_and_only_the_selected_are_copied(bursts, copies):
    selection = Selection(frozenset({0, 8}))
    for photo in (1, 2, 3, 4):
        selection = selection.accompanied(0, photo)
    assert selection.beside(0) == [1, 2, 3]
    selection = selection.swapped(0, 2)
    assert (selection.picks, selection.beside(2), selection.unwanted) == ({2, 8}, [1, 3], {0})
    album = gather([bursts])
    found = chosen(album, selection, copies)
    assert found.companions == {album.photos[2].id: (album.photos[1], album.photos[3])}
    assert {path.name for path in copies.iterdir()} == {album.photos[i].copy for i in (1, 2, 3, 8)}
    assert not selection.left_out(2).companions


def test_a_damaged_pick_gives_its_place_to_a_companion(bursts, copies):
    album = gather([bursts])
    (bursts / "0-0.jpg").write_bytes(b"")
    found = chosen(album, Selection(frozenset({0}), companions={4: 0, 8: 0}), copies)
    assert (found.photos, found.companions) == ((album.photos[4],), {album.photos[4].id: (album.photos[8],)})


def test_stars_and_rejects_are_honoured(tmp_path):
    stars = [0, -1, 5, 0, -1, 4, 1, -1, 0, 5, 0, -1]
    for i, rating in enumerate(stars):
        shoot(tmp_path / f"{i}.jpg", i, MORNING + timedelta(hours=i), xmp=xmp({"xmp:Rating": rating}))
    assert (picked(tmp_path, 2), picked(tmp_path, 3)) == (["2", "9"], ["2", "5", "9"])
    assert picked(tmp_path, 12) == [str(i) for i, rating in enumerate(stars) if rating >= 0]
    assert "1" in picked(tmp_path, 4, musts={1})


def test_a_favourite_is_found_among_hundreds(tmp_path):
    for i in range(300):
        rating = xmp({"xmp:Rating": 5 * (i == 151)})
        shoot(tmp_path / f"{i}.jpg", scene(i).resize((80, 60)), MORNING + timedelta(minutes=i), xmp=rating)
    assert "151" in picked(tmp_path, 3)


def test_people_who_recur_are_favoured(tmp_path):
    for i, name in enumerate(["Stranger", "Orla", "Orla", "Passer", "Orla", "Waiter"]):
        shoot(tmp_path / f"{i}.jpg", scene(1, 9 * i), MORNING, xmp=xmp({"ext:PersonInImage": name}))
    assert picked(tmp_path, 1)[0] in "124"


@pytest.mark.parametrize("name", ["Screenshot_1.jpg", "Bildschirmfoto 1.jpg", "IMG_0009.png"])
def test_a_screenshot_is_not_picked_even_without_a_model(tmp_path, name):
    folder = make_bursts(tmp_path / "day", scenes=3, shots=2)
    screen = Image.new("RGB", (300, 650), "white")
    screen.paste(scene(9).resize((300, 200)))
    screen.save(folder / name)
    assert len(picked(folder, 7)) == 6
    assert Path(name).stem not in picked(folder, 4)


def test_the_photo_between_two_picks_is_the_first_ones_last_companion(bursts):
    album = gather([bursts])
    picker = Picker(album)
    picker.pick(6)
    selection = picker.bridged(Selection(frozenset({0, 8, 12}), companions={20: 0}))
    assert (list(selection.between), selection.between[0] // 4) == ([0], 1)  # only repeats lie between 8 and 12
    assert chosen(album, selection).companions == {
        album.photos[0].id: (album.photos[20], album.photos[selection.between[0]])
    }
    assert not picker.bridged(selection, most=1).between
    assert not picker.bridged(Selection(frozenset({0, 8}), unwanted=frozenset(range(4, 8)))).between
