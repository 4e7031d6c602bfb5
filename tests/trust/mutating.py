"""Feed mutated photos or .vistdesk files to the product, under caps on memory and time. Only its own errors may come.

python -m tests.trust.mutating photos|stories FOLDER COUNT
"""

import faulthandler
import io
import json
import random
import resource
import signal
import sys
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tests.camera import MORNING, ROME, make_raw, make_trip, scene, tags
from tests.scripted import PATIENCE, Scripted, tell
from vistdesk.album.gathering import copied, gather, staging_folder
from vistdesk.album.pick.propose import Picker
from vistdesk.export.formats import FORMATS
from vistdesk.export.formats.archive import read_archive
from vistdesk.export.formats.record import photo_record
from vistdesk.export.job import Job
from vistdesk.export.preview import preview_of
from vistdesk.export.saving import export
from vistdesk.library.store import Library
from vistdesk.story import edits
from vistdesk.story.chapters import dateline
from vistdesk.story.value import Idea, new_story
from vistdesk.system.errors import VistdeskError

CPU_SECONDS, BYTES = 20, 3 * 2**30
ODD = [
    None,
    True,
    -1,
    0,
    3,
    2**31,
    2**70,
    1e308,
    -1e308,
    "",
    " ",
    "../../x",
    "\0<&\uffff",
    "x" * 300,
    "y " * 5000,
    [],
    {},
]
ODD += ["0001-01-01T00:00:00", "9999-12-31T23:59:59-23:00", "pinned", "banned", "end", "before", "\ud800"]


def scrambled(content, chance):
    data = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 4, 16])):
        # Headers and tables lie at the ends.
        near = min(int(chance.expovariate(1 / 300)), len(data))
        at = chance.choice([near, near, len(data) - near, chance.randint(0, len(data))])
        match chance.randrange(8):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + chance.randint(1, 64)]
            case 2:
                data[at:at] = chance.randbytes(chance.randint(1, 64))
            case 3 | 4:
                word = chance.choice([b"\xff\xff", b"\0\0\0\0", b"\x7f\xff\xff\xff", b"\xff" * 8, b"\0\0\x30\0"])
                data[at : at + len(word)] = word
            case _:
                data[at : at + 1] = chance.randbytes(1)
    return bytes(data)


def twisted(value, chance):
    """JSON with one part changed, dropped, doubled or put in another's place."""
    if not (isinstance(value, dict | list) and value) or chance.random() < 0.03:
        return chance.choice([odd for odd in ODD if type(odd) is type(value) or chance.random() < 0.1] or ODD)
    keys = list(value) if isinstance(value, dict) else range(len(value))
    key = chance.choices(keys, [len(repr(value[key])) ** 0.4 for key in keys])[0]
    value, luck = value.copy(), chance.random()
    if luck < 0.05:
        del value[key]
    elif luck < 0.08:
        value[key] = value[chance.choice(keys)]
    elif luck < 0.11 and isinstance(value, list):
        value *= chance.choice([2, 30])
    else:
        value[key] = twisted(value[key], chance)
    return value


def timeless(path):
    """An archive without the hour and the folder of its making, which would give each run other mutants."""
    folder, made = json.dumps(str(path.parent), ensure_ascii=False)[1:-1].encode(), io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(made, "w") as archive:
        for entry in source.infolist():
            archive.writestr(
                zipfile.ZipInfo(entry.filename), source.read(entry).replace(folder, b""), entry.compress_type
            )
    return made.getvalue()


def photos(folder):
    picture, exif = scene(1).resize((120, 90)), tags(MORNING, ROME, "+02:00")
    exif[0x112] = 6
    for suffix in ("jpg", "png", "heic", "avif", "webp", "tiff", "gif", "bmp"):
        picture.save(folder / f"seed.{suffix}", exif=exif.tobytes())
    picture.convert("CMYK").save(folder / "seed.jpeg", progressive=True)
    picture.save(folder / "seed.tif", compression="tiff_lzw")
    make_raw(folder / "seed.dng")
    real = Path(__file__).parents[3].glob("shared/camera-files/*")
    seeds = sorted(
        [
            *folder.glob("seed.*"),
            *(file for file in real if file.suffix not in ("", ".json") and file.stat().st_size < 300_000),
        ]
    )

    def trial(chance, copies):
        seed = chance.choice(seeds)
        (path := folder / f"mutant{seed.suffix}").write_bytes(scrambled(seed.read_bytes(), chance))
        album = gather([path])
        if album.photos and chance.random() < 0.1:
            Picker(gather([path, *seeds[-2:]])).pick(1)
        album = copied(album, copies)
        assert len(album.photos) + len(album.skipped) == 1
        for photo in album.photos:
            json.dumps([photo_record(photo), dateline([photo])], allow_nan=False)
        return bool(album.photos)

    return trial


def stories(folder):
    trip, models = sorted(make_trip(folder / "trip").iterdir()), Scripted().models()
    seeds = []
    for paths in (trip[:3], trip[8:21]):
        first, *rest = copied(gather(paths), folder).photos
        story = tell(new_story([first, *rest], companions={first.id: (rest[-1],)}), models, folder)
        story = edits.pinned(
            edits.banned(story, first.id, Idea("after", "to rest")), first.id, Idea("before", "to fly")
        )
        export(Job(tell(story, models, folder), folder, folder / "seed.vistdesk", everything=True))
        seeds.append(timeless(folder / "seed.vistdesk"))
    library, path = Library(), folder / "mutant.vistdesk"

    def trial(chance, copies):
        seed, luck = chance.choices(seeds, [6, 1])[0], chance.random()
        with zipfile.ZipFile(io.BytesIO(seed)) as source, zipfile.ZipFile(path, "w") as mutant:
            members = {name: source.read(name) for name in source.namelist()}
            if luck < 0.5:
                members["story.json"] = json.dumps(twisted(json.loads(members["story.json"]), chance))
            else:
                name = chance.choice(list(members))
                members[name] = scrambled(members[name], chance)
            for name, content in members.items():
                mutant.writestr(zipfile.ZipInfo(name), content)
        if luck > 0.65:
            path.write_bytes(scrambled(seed, chance))
        try:
            story = read_archive(path, copies)
        except VistdeskError as error:
            if path.name not in str(error):
                raise
            return False
        story_id = library.add(story, copies)
        assert library.get(story_id) == story
        library.entries([story_id], "kite")
        job = Job(story, copies, folder / f"out{chance.choice(FORMATS).suffixes[0]}")
        preview_of(job, 64) if job.target.suffix == ".mp4" else export(job)  # a whole film would take too long
        photo = chance.choice(story.moments).photo.id
        with suppress(VistdeskError):
            story = edits.pinned(edits.moved(story, photo, 1), photo, Idea("after", "to sing"))
        assert tell(story, models, copies).is_told
        return True

    return trial


def main(kind, folder, count):
    resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))
    faulthandler.enable()
    faulthandler.register(signal.SIGPROF, chain=True)
    trial, outcomes = {"photos": photos, "stories": stories}[kind](Path(folder)), Counter()
    for number in range(int(count)):
        Path(folder, "trial").write_text(str(number))
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        faulthandler.dump_traceback_later(PATIENCE, exit=True)
        with staging_folder() as copies:
            outcomes["taken" if trial(random.Random(number), copies) else "refused"] += 1
    print(json.dumps(outcomes))


if __name__ == "__main__":
    main(*sys.argv[1:])
