"""Tell many stories in one process, and follow its memory and how often it encodes a photo."""

import argparse
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil
from PIL.Image import Image

from benchmarks.memory import peak_gigabytes
from vistdesk.album.gathering import copied, gather, staging_folder
from vistdesk.app.engine import Engine
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_models
from vistdesk.inference.models.cache import content
from vistdesk.inference.runtime.vision import VisionEncoder
from vistdesk.story import edits
from vistdesk.story.value import Settings, new_story


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("albums", type=Path, nargs="+", help="told in turn from their first five photos")
    parser.add_argument("--stories", type=int, default=50)
    args = parser.parse_args()
    engine, encode = Engine(Lineup(), load_models, print), VisionEncoder.encode
    encoded: Counter[bytes] = Counter()

    def counted(encoder: VisionEncoder, picture: Image) -> Any:
        encoded[content(picture)] += 1
        return encode(encoder, picture)

    patch.object(VisionEncoder, "encode", counted).start()
    for number, folder in enumerate(islice(cycle(args.albums), args.stories), 1):
        with staging_folder() as copies:
            album = gather([folder])
            draft = new_story(copied(album.only(album.photos[:5]), copies).photos, Settings(seed=number))
            story, _ = engine.update(draft, copies, lambda progress: None)
            engine.update(edits.another_sentence(story, story.moments[0].photo.id, "photo"), copies, lambda _: None)
        held = psutil.Process().memory_info().rss / 1e9
        print(f"story {number}: {held:.2f} GB, at most {peak_gigabytes():.2f}", flush=True)
    print(f"{len(encoded)} photos were encoded {encoded.total()} times")


if __name__ == "__main__":
    main()
