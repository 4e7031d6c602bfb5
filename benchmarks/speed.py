"""Time a story at every length beside its yardsticks, each in a fresh process.

(a) is stock transformers captioning the photos, (b) our pipeline on a computer of 8 GB and beside a busy program,
(c) llama.cpp decoding with our base model, and (d) the floor that this machine sets.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import torch
from PIL import Image

from benchmarks import floor, llama_cpp
from benchmarks.memory import peak_gigabytes
from models.pin import pin
from vistdesk.album.gathering import copied, gather, staging_folder
from vistdesk.app.engine import Engine
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import CAPTIONER, LANGUAGE, BaseModel
from vistdesk.inference.loading import load_models
from vistdesk.inference.models.language import AdapterWriter
from vistdesk.inference.runtime import devices
from vistdesk.inference.runtime.llama import Llama, Memory, Pass
from vistdesk.inference.runtime.threads import one_torch_thread
from vistdesk.story import stretch
from vistdesk.story.value import new_story
from vistdesk.system import hardware
from vistdesk.system.progress import Progress

_SMALLEST = "HuggingFaceTB/SmolVLM-256M-Instruct"
"""The yardstick is half the size of our captioner."""
_TOKENS = 16


@dataclass(frozen=True)
class Result:
    name: str
    seconds: dict[str, float]
    gigabytes: dict[str, float]
    """The peak so far, at the end of each stage."""
    passes: list[tuple[bool, int]] = field(default_factory=list)
    """For each pass through a language model, whether it is the writer's, and its tokens."""

    @property
    def total(self) -> float:
        return sum(self.seconds.values()) - self.seconds["load"]


def ours(album: Path, small: bool = False) -> Result:
    peaks: dict[str, float] = {}
    stages, passes, run = ["load"], [], Llama.run

    def report(progress: Progress) -> None:
        peaks[stages[-1]] = peak_gigabytes()
        stages.append(progress.stage)

    def counted(model: Llama, batch: Sequence[Pass]) -> list[torch.Tensor]:
        passes.append((batch[0].vectors.shape[1] == floor.WRITER_WIDTH, sum(len(one.vectors) for one in batch)))
        return run(model, batch)

    patch.object(Llama, "run", counted).start()
    if small:
        patch.object(hardware, "memory", lambda: 8 * 10**9).start()
    engine = Engine(Lineup(), load_models, print)
    with staging_folder() as copies:
        started = time.perf_counter()
        draft = new_story(copied(gather([album]), copies).photos)
        reading = time.perf_counter() - started
        story, seconds = engine.update(draft, copies, report)
    started = time.perf_counter()
    for length in range(len(story.moments), stretch.length_range(story)[1] + 1):
        stretch.sentences(stretch.stretched(story, length))
    seconds |= {"read and stretch": reading + time.perf_counter() - started}
    return Result(f"vistdesk on {engine.device}", seconds, peaks | {stages[-1]: peak_gigabytes()}, passes)


def stock(album: Path, captioner: BaseModel) -> Result:
    folder = downloads.fetch([captioner], lambda progress: None)[captioner]
    started = time.perf_counter()
    from transformers import AutoModelForImageTextToText, AutoProcessor

    processor = AutoProcessor.from_pretrained(folder, do_image_splitting=False)
    model = AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
    load, loaded = time.perf_counter() - started, peak_gigabytes()
    content = [{"type": "image"}, {"type": "text", "text": "Provide a short caption for this photo."}]
    prompt = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
    paths = [photo.path for photo in gather([album]).photos]
    started = time.perf_counter()
    images = [[Image.open(path).convert("RGB")] for path in paths]
    inputs = processor(text=[prompt] * len(paths), images=images, return_tensors="pt")
    model.generate(**inputs, do_sample=False, max_new_tokens=32)
    seconds = {"load": load, "see": time.perf_counter() - started}
    return Result(f"(a) stock {captioner.repo}", seconds, {"load": loaded, "see": peak_gigabytes()})


@one_torch_thread()
@torch.inference_mode()
def decoding(folder: Path, answers: int) -> float:
    """Tokens a second from the product's model, for so many answers at once."""
    model, rates = AdapterWriter(folder, devices.pick_kernel(torch.device("cpu"))).model, []
    for _ in range(3):
        memory, tokens, started = Memory(), torch.arange(answers), time.perf_counter()
        for step in range(_TOKENS):
            visible = torch.eye(answers, dtype=torch.bool).repeat(1, step + 1)
            (states,) = model.run([Pass(model.embed(tokens), torch.full([answers], step), visible, memory)])
            tokens = model.logits(states).argmax(1)
        rates.append(answers * _TOKENS / (time.perf_counter() - started))
    return max(rates)


def _alone(measure: Callable[[], Any]) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure).result()


def _beside_a_busy_program(measure: Callable[[], Any]) -> Any:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            return _alone(measure)
        finally:
            busy.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("album", type=Path, help="a folder of five photos")
    parser.add_argument("--runs", type=int, default=3, help="of which the median counts")
    parser.add_argument("--llama-cpp", type=Path, metavar="FOLDER", help="that holds llama-batched-bench")
    args = parser.parse_args()
    smallest = pin(_SMALLEST, [file.name for file in CAPTIONER.files])
    measures = [partial(ours, args.album), partial(stock, args.album, smallest)]
    rounds = [[*map(_alone, measures)] for _ in range(args.runs)]
    results = [sorted(runs, key=lambda run: run.total)[len(runs) // 2] for runs in zip(*rounds, strict=True)]
    told = results[0]
    busy = _beside_a_busy_program(measures[0])
    print(f"(b) Beside one busy program: {busy.total:.1f} s, {busy.total / told.total:.2f} times as long", flush=True)
    with TemporaryDirectory() as cache, patch.dict(os.environ, HF_ASSETS_CACHE=cache):  # so its loading is a first one
        results.append(_alone(partial(ours, args.album, small=True)))
    for result in results:
        print(f"{result.name}: {result.total:.1f} s after loading. Ours takes {told.total / result.total:.2f} of that")
        for stage, seconds in result.seconds.items():
            print(
                f"  {stage}: {seconds:.1f} s"
                + f", {result.gigabytes.get(stage, 0):.2f} GB" * (stage in result.gigabytes)
            )
    folder = downloads.fetch([LANGUAGE], lambda progress: None)[LANGUAGE]
    for answers, theirs in llama_cpp.rates(args.llama_cpp, folder, _TOKENS).items() if args.llama_cpp else ():
        rate = _alone(partial(decoding, folder, answers))
        print(f"(c) {answers} at once: llama.cpp {theirs:.0f} tokens/s, ours {rate:.0f}, which is {rate / theirs:.2f}")
    machine = floor.measured()
    least = machine.seconds(len(gather([args.album]).photos), told.passes)
    print(f"(d) {machine}; {len(told.passes)} passes of {sum(tokens for _, tokens in told.passes)} tokens")
    print(f"    The floor is {least:.1f} s. Ours takes {told.total / least:.2f} of that")


if __name__ == "__main__":
    main()
