"""Time reading and picking from a large folder, beside Pillow decoding the same photos in full.

python -m benchmarks.importing ALBUM... [--photos 500] [--times 10] [--roll 20000]

The albums' photos are enlarged to 12 megapixels, given a sensor's noise and saved, with times and positions, in a
temporary folder. That takes about 4 MB a photo: 20 GB with the defaults. The camera roll, whose events are
listed, has small photos with XMP, over a year.
"""

import argparse
import io
import multiprocessing
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageOps
from PIL.ExifTags import IFD, Base

from benchmarks.memory import peak_gigabytes
from vistdesk.album.gathering import gather, staging_folder
from vistdesk.album.pick.events import events_in
from vistdesk.app.engine import Engine
from vistdesk.app.photos import PhotoOptions, select
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_image_text, load_models

SIZE, BURST, MOST_PICTURES = (4032, 3024), 3, 170
_XMP = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    b'<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="0"/></rdf:RDF></x:xmpmeta>'
)


def ours(folder: Path) -> None:
    """All that precedes a story: facts, places, loading the model, picks and the picks' display copies."""
    engine = Engine(Lineup(), load_models, print, load_image_text=load_image_text)
    with staging_folder() as copies:
        select([folder], PhotoOptions(pick=12), copies, look=partial(engine.look, download=True))


def events(folder: Path) -> None:
    print(f"{len(events_in(gather([folder])))} events")


def pillow(folder: Path) -> None:
    for path in sorted(folder.rglob("*.jpg")):
        with Image.open(path) as picture:
            picture.load()


def enlarge(path: Path, target: Path) -> None:
    with Image.open(path) as source:
        pixels = np.asarray(ImageOps.fit(source.convert("RGB"), SIZE, Image.Resampling.BICUBIC), np.int16)
    noise = np.random.default_rng(0).integers(-7, 8, (*pixels.shape[:2], 1), np.int16)
    Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8)).save(target, "JPEG", quality=92)


def fill(folder: Path, pictures: Sequence[Path], numbers: range) -> None:
    """Bursts, two minutes and a few steps apart."""
    folder.mkdir()
    for i in numbers:
        burst, shot = divmod(i, BURST)
        taken = datetime(2024, 5, 1, 9) + timedelta(minutes=2 * burst, seconds=shot)
        picture = pictures[burst % len(pictures)].read_bytes()
        (folder / f"IMG_{i:05}.jpg").write_bytes(_tagged(picture, i, taken, 41.8 + burst / 2000))
    os.sync()


def fill_roll(folder: Path, picture: Path, count: int) -> None:
    """Half of them are a few a day at home, and half are from a weekend away in every four weeks."""
    folder.mkdir()
    small = io.BytesIO()
    with Image.open(picture) as source:
        source.resize((640, 480)).save(small, "JPEG", xmp=_XMP)
    rng = np.random.default_rng(0)
    for i in range(count):
        trip, day = int(rng.integers(13)), int(rng.integers(2) if i % 2 else rng.integers(2, 28))
        taken = datetime(2024, 1, 6, 9) + timedelta(days=28 * trip + day, seconds=int(rng.integers(36_000)))
        north = (43 + trip / 10 if i % 2 else 41.9) + rng.normal(0, 0.01)
        (folder / f"IMG_{i:05}.jpg").write_bytes(_tagged(small.getvalue(), i, taken, north))
    os.sync()


def _tagged(jpeg: bytes, number: int, taken: datetime, north: float) -> bytes:
    """The number goes before its end, so that no two have the same digest."""
    exif = Image.Exif()
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    exif.get_ifd(IFD.GPSInfo).update({1: "N", 2: (north, 0, 0), 3: "E", 4: (12.5, 0, 0)})
    tags = exif.tobytes()
    return b"\xff\xd8\xff\xe1" + (len(tags) + 2).to_bytes(2) + tags + jpeg[2:-2] + b"%d" % number + jpeg[-2:]


def _measured(work: Callable[[Path], None], folder: Path) -> tuple[float, float]:
    started = time.perf_counter()
    work(folder)
    return time.perf_counter() - started, peak_gigabytes()


def _alone(work: Callable[[Path], None], folder: Path) -> tuple[float, float]:
    """The seconds and the peak memory of a process of its own."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as process:
        return process.submit(_measured, work, folder).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("albums", type=Path, nargs="+")
    parser.add_argument("--photos", type=int, default=500)
    parser.add_argument("--times", type=int, default=10, help="how many times larger the second folder is")
    parser.add_argument("--roll", type=int, default=20_000)
    args = parser.parse_args()
    count, many = args.photos, args.photos * args.times
    sources = list(gather(args.albums).files.values())[:MOST_PICTURES]
    with TemporaryDirectory() as name, TemporaryDirectory() as stock:
        folder, pictures = Path(name), [Path(stock, str(i)) for i in range(len(sources))]
        # In other processes, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as processes:
            list(processes.map(enlarge, sources, pictures))
        fill(folder / "first", pictures, range(count))
        _alone(ours, folder)  # the model is downloaded and prepared once in an installation's life
        (decoding, _), (few, memory) = _alone(pillow, folder), _alone(ours, folder)
        print(f"{count} photos of {np.mean([picture.stat().st_size for picture in pictures]) / 1e6:.1f} MB")
        print(f"Pillow: {decoding:.1f} s; vistdesk: {few:.1f} s, {few / decoding:.2f} of that, {memory:.2f} GB")
        fill(folder / "more", pictures, range(count, many))
        more, memory = _alone(ours, folder)
        print(f"{many:,} photos: {more:.1f} s, {more / few:.1f} times as long, {memory:.2f} GB")
        fill_roll(folder / "roll", pictures[0], args.roll)
        seconds, memory = _alone(events, folder / "roll")
        print(f"The events of {args.roll:,} photos: {seconds:.1f} s, {memory:.2f} GB")


if __name__ == "__main__":
    main()
