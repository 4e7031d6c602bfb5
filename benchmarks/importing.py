"""Time reading and picking from a large folder, beside Pillow decoding the same photos in full.

python -m benchmarks.importing ALBUM... [--photos 500] [--times 10] [--roll 20000]

The albums' photos are enlarged to 12 megapixels, given a sensor's noise and saved, with times and positions, in a
temporary folder. That takes under 2 GB with the defaults. The rest of the larger folder, and the camera roll whose
events are listed, are hard links to those files, each with its own time and position in an XMP sidecar. So each is read
as a photo of full size, and its sidecar besides. All are read from the system's cache, by Pillow too.
"""

import argparse
import io
import multiprocessing
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, partial
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageChops, ImageOps
from PIL.ExifTags import IFD, Base

from benchmarks.memory import peak_gigabytes
from vistdesk.album.gathering import gather, staging_folder
from vistdesk.album.pick.events import events_in
from vistdesk.album.pick.meaning import read_meanings
from vistdesk.app.engine import Engine
from vistdesk.app.photos import Look, PhotoOptions, select
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_image_text, load_models
from vistdesk.system.progress import unreported

SIZE, BURST = (4032, 3024), 3
_GRAIN, _EAST = 7, 12.5
_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" '
    'exif:DateTimeOriginal="{}" exif:GPSLatitude="{:.6f}" exif:GPSLongitude="{}"/></rdf:RDF></x:xmpmeta>'
)
Shot = tuple[datetime, float]
"""Its time and its latitude."""


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    note: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB ({self.note})"


def with_the_model(folder: Path) -> str:
    engine = Engine(Lineup(), load_models, print, load_image_text=load_image_text)
    return _picked(folder, partial(engine.look, download=True))


def by_looks(folder: Path) -> str:
    return _picked(folder, lambda *_: {})


def _picked(folder: Path, look: Look) -> str:
    """All that precedes a story: facts, places, loading the model, picks and the picks' display copies."""
    with staging_folder() as copies:
        found = select([folder], PhotoOptions(pick=12), copies, look=look)
    return f"{len(found.photos)} picked of {found.among:,}"


def warm_up(folder: Path) -> str:
    """The model is downloaded and prepared once in an installation's life."""
    engine = Engine(Lineup(), load_models, print, load_image_text=load_image_text)
    engine.look(read_meanings, {0: next(folder.rglob("*.jpg"))}, unreported, download=True)
    return ""


def events(folder: Path) -> str:
    album = gather([folder])
    return f"{len(events_in(album))} events in {len(album.photos):,} shots"


def pillow(folder: Path) -> str:
    paths = sorted(folder.rglob("*.jpg"))
    for path in paths:
        with Image.open(path) as picture:
            picture.load()
    return f"{len(paths):,} decoded"


def write_burst(burst: int, source: Path, folder: Path, count: int) -> None:
    """Those of its shots that are among the first `count` photos."""
    with Image.open(source) as small:
        picture = ImageOps.fit(small.convert("RGB"), SIZE, Image.Resampling.BICUBIC)
    ImageChops.add(picture, _noise(), offset=-_GRAIN).save(jpeg := io.BytesIO(), "JPEG", quality=92)
    for i in range(burst * BURST, min((burst + 1) * BURST, count)):
        (folder / _name(i)).write_bytes(_tagged(jpeg.getvalue(), i, *_in_bursts(i)))


def link(folder: Path, files: Sequence[Path], shots: Mapping[int, Shot]) -> None:
    """More photos, which take no room: each is a hard link to one of the files, with a sidecar of its own."""
    folder.mkdir()
    for i, (taken, north) in shots.items():
        (folder / _name(i)).hardlink_to(files[i % len(files)])
        (folder / f"{_name(i)}.xmp").write_text(_XMP.format(taken.isoformat(), north, _EAST))
    os.sync()


def _in_bursts(number: int) -> Shot:
    """Two minutes and a few steps apart."""
    burst, shot = divmod(number, BURST)
    return datetime(2024, 5, 1, 9) + timedelta(minutes=2 * burst, seconds=shot), 41.8 + burst / 2000


def _over_a_year(count: int) -> Iterator[Shot]:
    """Half of them are a few a day at home, and half are from a weekend away in every four weeks."""
    rng = np.random.default_rng(0)
    for i in range(count):
        trip, day = int(rng.integers(13)), int(rng.integers(2) if i % 2 else rng.integers(2, 28))
        taken = datetime(2025, 1, 4, 9) + timedelta(days=28 * trip + day, seconds=int(rng.integers(36_000)))
        yield taken, (43 + trip / 10 if i % 2 else 41.9) + rng.normal(0, 0.01)


@cache
def _noise() -> Image.Image:
    return Image.fromarray(np.random.default_rng(0).integers(2 * _GRAIN + 1, size=SIZE[::-1], dtype=np.uint8)).convert(
        "RGB"
    )


def _name(number: int) -> str:
    return f"IMG_{number:05}.jpg"


def _tagged(jpeg: bytes, number: int, taken: datetime, north: float) -> bytes:
    """The number goes before its end, so that no two have the same digest."""
    exif = Image.Exif()
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    exif.get_ifd(IFD.GPSInfo).update({1: "N", 2: (north, 0, 0), 3: "E", 4: (_EAST, 0, 0)})
    tags = exif.tobytes()
    return b"\xff\xd8\xff\xe1" + (len(tags) + 2).to_bytes(2) + tags + jpeg[2:-2] + b"%d" % number + jpeg[-2:]


def _measured(work: Callable[[Path], str], folder: Path) -> Run:
    started = time.perf_counter()
    note = work(folder)
    return Run(time.perf_counter() - started, peak_gigabytes(), note)


def _alone(work: Callable[[Path], str], folder: Path) -> Run:
    """In a process of its own."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as process:
        return process.submit(_measured, work, folder).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("albums", type=Path, nargs="+")
    parser.add_argument("--photos", type=int, default=500)
    parser.add_argument("--times", type=int, default=10, help="how many times larger the second folder is; 1 for none")
    parser.add_argument("--roll", type=int, default=20_000, help="0 for none")
    args = parser.parse_args()
    count, many, bursts = args.photos, args.photos * args.times, ceil(args.photos / BURST)
    sources = list(gather(args.albums).files.values())
    if len(sources) < bursts:
        parser.error(f"the albums have {len(sources)} photos, and need {bursts}: the model remembers what it has seen")
    with TemporaryDirectory() as name:
        folder = Path(name)
        (first := folder / "first").mkdir()
        # In other processes, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as processes:
            list(processes.map(partial(write_burst, folder=first, count=count), range(bursts), sources))
        os.sync()
        files = sorted(first.iterdir())
        print(f"{count} photos of {np.mean([file.stat().st_size for file in files]) / 1e6:.1f} MB")
        _alone(warm_up, folder)
        print(f"Pillow: {(decoding := _alone(pillow, folder))}", flush=True)
        for label, work in (("By looks", by_looks), ("With the model", with_the_model)):
            few = _alone(work, folder)
            print(f"{label}: {few}; {few.seconds / decoding.seconds:.2f} of Pillow's time", flush=True)
        if many > count:
            whole_bursts = files[: count - count % BURST]
            link(folder / "more", whole_bursts, {i: _in_bursts(i) for i in range(count, many)})
            more = _alone(with_the_model, folder)
            print(f"{many:,} photos: {more}; {more.seconds / few.seconds:.1f} times as long", flush=True)
        if args.roll:
            link(folder / "roll", files, dict(enumerate(_over_a_year(args.roll))))
            print(f"The events of {args.roll:,} photos: {_alone(events, folder / 'roll')}")


if __name__ == "__main__":
    main()
