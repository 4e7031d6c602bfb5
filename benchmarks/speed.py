"""Time a story at every length beside stock transformers captioning the same photos.

python -m benchmarks.speed ALBUM [--float32]
"""

import argparse
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

from PIL import Image

from benchmarks.memory import peak_gigabytes
from vistdesk.album.gathering import gather, staging_folder
from vistdesk.inference import downloads
from vistdesk.inference.catalog import CAPTIONER
from vistdesk.story import stretch
from vistdesk.story.value import Settings
from vistdesk.telling import Teller

BUDGET_SECONDS, BUDGET_GIGABYTES = 60, 5
STOCK = replace(CAPTIONER, repo="HuggingFaceTB/SmolVLM-256M-Instruct", megabytes=517)
"""The yardstick is the smallest captioner there is, half the size of ours."""


@dataclass(frozen=True)
class Options:
    album: Path
    runs: int
    float32: bool


@dataclass(frozen=True)
class Result:
    name: str
    stages: dict[str, float]
    """The seconds of each stage after loading."""
    load: float
    gigabytes: float

    @property
    def seconds(self) -> float:
        return sum(self.stages.values())


def ours(options: Options) -> Result:
    import torch

    if options.float32:
        patch("vistdesk.inference.devices.pick_dtype", return_value=torch.float32).start()
    teller = Teller("cpu", Settings())
    with staging_folder() as copies:
        story, stages = teller.tell(teller.prepare([options.album], copies), copies)
    started = time.perf_counter()
    shortest, longest = stretch.length_range(story)
    for length in range(shortest, longest + 1):
        stretch.sentences(stretch.stretched(story, length))
    stages["stretch"] = time.perf_counter() - started
    load = stages.pop("load")
    return Result(f"vistdesk on {teller.device}", stages, load, peak_gigabytes())


def stock(options: Options) -> Result:
    started = time.perf_counter()
    import torch
    from transformers import AutoModelForImageTextToText, AutoProcessor

    folder = downloads.fetch([STOCK], lambda progress: None)[STOCK]
    processor = AutoProcessor.from_pretrained(folder, do_image_splitting=False)
    model = AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
    load = time.perf_counter() - started
    content = [{"type": "image"}, {"type": "text", "text": "Provide a short caption for this photo."}]
    prompt = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
    paths = [photo.path for photo in gather([options.album]).photos]
    started = time.perf_counter()
    images = [[Image.open(path).convert("RGB")] for path in paths]
    inputs = processor(text=[prompt] * len(paths), images=images, return_tensors="pt")
    model.generate(**inputs, do_sample=False, max_new_tokens=32)
    return Result("stock captions in float32", {"captions": time.perf_counter() - started}, load, peak_gigabytes())


def _median_run(measure: Callable[[Options], Result], options: Options) -> Result:
    """Each run gets a process of its own: for its peak memory, and since loaded models remember the photos they saw."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as processes:
        results = sorted(processes.map(measure, [options] * options.runs), key=lambda result: result.seconds)
    return results[len(results) // 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("album", type=Path, help="a folder of five photos")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--float32", action="store_true", help="as on a CPU without bfloat16")
    options = Options(**vars(parser.parse_args()))
    told, captioned = _median_run(ours, options), _median_run(stock, options)
    for result in (told, captioned):
        print(f"{result.name}: {result.seconds:.1f} s after {result.load:.1f} s of loading, {result.gigabytes:.2f} GB")
        print("  " + ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in result.stages.items()))
    print(f"story / stock captions: {told.seconds / captioned.seconds:.2f}")
    print(f"share of the {BUDGET_SECONDS} s budget: {told.seconds / BUDGET_SECONDS:.2f}")
    print(f"share of the {BUDGET_GIGABYTES} GB budget: {told.gigabytes / BUDGET_GIGABYTES:.2f}")


if __name__ == "__main__":
    main()
