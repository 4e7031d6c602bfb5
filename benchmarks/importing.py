"""Time reading and picking from a large folder, beside Pillow decoding the same photos in full.

python -m benchmarks.importing ALBUM... [--photos 500] [--times 10]

The albums' photos are enlarged to 12 megapixels, given a sensor's noise and saved, with times and positions, in a
temporary folder. That takes about 4 MB a photo: 20 GB with the defaults.
"""

import argparse
import multiprocessing
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageOps
from PIL.ExifTags import IFD, Base

from benchmarks.memory import peak_gigabytes
from vistdesk.album.gathering import gather, staging_folder
from vistdesk.app.photos import PhotoOptions, select

SIZE, BURST, MOST_PICTURES = (4032, 3024), 3, 170


def ours(folder: Path) -> None:
    """All that precedes a story: facts, places, picks and the picks' display copies."""
    with staging_folder() as copies:
        select([folder], PhotoOptions(pick=12), copies)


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
        exif = Image.Exif()
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
        exif.get_ifd(IFD.GPSInfo).update({1: "N", 2: (41.8 + burst / 2000, 0, 0), 3: "E", 4: (12.5, 0, 0)})
        tags = exif.tobytes()
        segment = b"\xff\xd8\xff\xe1" + (len(tags) + 2).to_bytes(2) + tags
        (folder / f"IMG_{i:05}.jpg").write_bytes(segment + pictures[burst % len(pictures)].read_bytes()[2:])
    os.sync()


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
    args = parser.parse_args()
    count, many = args.photos, args.photos * args.times
    sources = list(gather(args.albums).files.values())[:MOST_PICTURES]
    with TemporaryDirectory() as name, TemporaryDirectory() as stock:
        folder, pictures = Path(name), [Path(stock, str(i)) for i in range(len(sources))]
        # In other processes, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as processes:
            list(processes.map(enlarge, sources, pictures))
        fill(folder / "first", pictures, range(count))
        (decoding, _), (few, memory) = _alone(pillow, folder), _alone(ours, folder)
        print(f"{count} photos of {np.mean([picture.stat().st_size for picture in pictures]) / 1e6:.1f} MB")
        print(f"Pillow: {decoding:.1f} s; vistdesk: {few:.1f} s, {few / decoding:.2f} of that, {memory:.2f} GB")
        fill(folder / "more", pictures, range(count, many))
        more, memory = _alone(ours, folder)
        print(f"{many:,} photos: {more:.1f} s, {more / few:.1f} times as long, {memory:.2f} GB")


if __name__ == "__main__":
    main()
