"""Read the story aloud with Piper, a neural voice that runs on this computer."""

import re
import wave
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vistdesk.export.film.programs import piper, running
from vistdesk.inference.hub.catalog import VOICE
from vistdesk.inference.hub.downloads import fetch
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress, Report

_PACE = 1.08
"""A little slower than the voice's own."""


@dataclass(frozen=True)
class Speech:
    file: Path
    seconds: float


def spoken(texts: Sequence[str], folder: Path, report: Report) -> dict[str, Speech]:
    """Of those texts that an English voice can read. The voice is downloaded the first time."""
    lines = {text: line for text in texts if (line := sayable(text))}
    if not lines:
        return {}
    try:
        model = fetch([VOICE], report)[VOICE] / VOICE.files[0].name
    except VistdeskError as error:
        raise VistdeskError(f"The film's voice is missing, and a film can be made without it. {error}") from error
    (script := folder / "script.txt").write_text("\n".join(lines.values()), encoding="utf-8")
    options = ["--length-scale", _PACE, "--sentence-silence", 0.35, "--volume", 0.85]
    command = [*piper(), "--model", model, "--input-file", script, "--output-dir", folder / "speech", *options]
    failure = "The voice failed, and the log says why. A film can be made without it."

    def files() -> list[Path]:
        return sorted(folder.glob("speech/*.wav"), key=lambda path: int(path.stem))  # each is named by its time

    with running(command, failure, lambda: report(Progress("speak", max(len(files()) - 1, 0), len(lines)))):
        pass
    if len(files()) != len(lines):
        raise VistdeskError(failure)
    return {text: Speech(file, _seconds(file)) for text, file in zip(lines, files(), strict=True)}


def sayable(text: str) -> str:
    """Without other scripts, which it would spell out, or brackets, in which Piper takes phonemes."""
    line = " ".join(re.sub(r"[^ -~\u00a1-\u024f\u1e00-\u1eff–—‘’“”…€]|[\[\]<>{}*_#|\\^~`]", " ", text).split())
    return line if any(map(str.isalnum, line)) else ""


def _seconds(file: Path) -> float:
    with wave.open(str(file)) as sound:
        return float(sound.getnframes() / sound.getframerate())
