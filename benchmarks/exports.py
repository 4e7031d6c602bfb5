"""Time a film and a long book, and measure their memory: python -m benchmarks.exports STORY.vistdesk"""

import argparse
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from PIL import Image

from vistdesk.export.document import document_of
from vistdesk.export.film.programs import ffmpeg
from vistdesk.export.film.timeline import script
from vistdesk.export.formats.archive import read_archive
from vistdesk.export.job import Job
from vistdesk.export.saving import export
from vistdesk.inference.hub.catalog import VOICE
from vistdesk.inference.hub.downloads import fetch
from vistdesk.story.graph import Graph
from vistdesk.story.value import Story
from vistdesk.system.progress import unreported

_RATE = 16_000


def measured(story: Path, target: Path) -> tuple[float, float]:
    """The seconds that a new process takes to export it, and the most megabytes that it and its children held."""
    program = "import sys, vistdesk; vistdesk.load(sys.argv[1]).export(sys.argv[2])"
    started, most = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-c", program, story, target])
    while process.poll() is None:
        with suppress(psutil.Error):
            most = max(most, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{target.name} could not be exported.")
    return time.perf_counter() - started, most / 1e6


def lengthened(story: Story, copies: Path, photos: int) -> Story:
    """Its moments over and over, each with a display copy of its own, of full size and with a camera's grain."""
    chance, moments = np.random.default_rng(0), []
    for number, moment in zip(range(photos), cycle(story.moments)):
        with Image.open(copies / moment.photo.copy) as source:
            width, height = (round(side * 2048 / max(source.size)) for side in source.size)
            pixels = np.asarray(source.resize((width, height))) + chance.integers(-6, 7, (height, width, 1))
        photo = replace(moment.photo, id=f"{number:012x}".ljust(32, "0"), crop=None, turns=0)
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(copies / photo.copy, quality=88)
        photo = replace(photo, width=2 * width, height=2 * height)
        moments.append(replace(moment, photo=photo, companions=(), bridge=None))
    first = replace(story.chapters[0], graph=Graph(), heading=story.title)
    return replace(
        story, chapters=tuple(replace(first, moments=tuple(moments[i : i + 10])) for i in range(0, photos, 10))
    )


def sound_of(film: Path) -> np.ndarray:
    command = [*ffmpeg(), "-i", str(film), "-ac", "1", "-ar", str(_RATE), "-f", "f32le", "-"]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.float32)


def words_heard(film: Path, texts: Sequence[str]) -> tuple[int, int]:
    """How many of the texts' words Whisper gives back in their order and spelling, and how many there are."""
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    name = "openai/whisper-base"
    processor, model = WhisperProcessor.from_pretrained(name), WhisperForConditionalGeneration.from_pretrained(name)
    options = {"truncation": False, "padding": "longest"} if len(sound := sound_of(film)) > 30 * _RATE else {}
    inputs = processor(sound, sampling_rate=_RATE, return_tensors="pt", return_attention_mask=True, **options)
    tokens = model.generate(**inputs, language="en", return_timestamps=True)
    said, heard = (
        re.findall(r"\w+", re.sub("['’]", "", text.lower()))
        for text in (" ".join(texts), processor.batch_decode(tokens, skip_special_tokens=True)[0])
    )
    return sum(block.size for block in SequenceMatcher(None, said, heard, False).get_matching_blocks()), len(said)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("story", type=Path)
    parser.add_argument("--films", type=int, nargs="*", default=[5, 10], help="how many photos each film has")
    parser.add_argument("--book", type=int, default=200, help="how many photos the book has")
    parser.add_argument("--strips", action="store_true", help="also export the book's photos as long pictures")
    parser.add_argument("--listen", action="store_true", help="have Whisper listen to the story's own film")
    asked = parser.parse_args()
    trials = [
        *((photos, ".mp4") for photos in asked.films),
        (asked.book, ".pdf"),
        *[(asked.book, ".png")] * asked.strips,
    ]
    fetch([VOICE], unreported)
    with TemporaryDirectory() as name:
        story = read_archive(asked.story, folder := Path(name))
        for photos, suffix in trials:
            longer = lengthened(story, folder, photos)
            file = export(Job(longer, folder, folder / "story.vistdesk", everything=True)).target
            seconds, megabytes = measured(file, target := folder / f"{photos}{suffix}")
            line = f"{photos} photos as {suffix}: {seconds:.0f} s, {megabytes:.0f} MB of memory"
            if suffix == ".mp4":
                line += f", {60 * seconds * _RATE / len(sound_of(target)):.0f} s for a minute of film"
            print(f"{line}, a file of {target.stat().st_size / 1e6:.1f} MB", flush=True)
        if asked.listen:
            film = export(Job(story, folder, folder / "heard.mp4")).target
            print("Whisper heard {} of {} words".format(*words_heard(film, script(document_of(story, folder)))))


if __name__ == "__main__":
    main()
