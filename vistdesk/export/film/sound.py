"""Mix the film's sound, a second at a time: the voice, and the user's music lowered under it."""

import wave
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import ceil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vistdesk.album.photo import readable_path
from vistdesk.export.film.programs import ffmpeg, running
from vistdesk.export.film.voice import Speech
from vistdesk.system.errors import VistdeskError

RATE = 44_100
_MUSIC_FORMATS = "mp3,wav,flac,ogg,mov,aac,aiff,asf,caf,matroska"
"""None of them is a playlist, which could name other files or addresses."""
_LONGEST_MUSIC, _FADE_IN, _FADE_OUT, _DIP = 1800, 0.6, 3.0, 0.45
"""In seconds."""
_LOUDNESS, _UNDER_THE_VOICE = 0.08, 0.22

_Samples = NDArray[np.float32]


def decoded_music(music: Path, folder: Path, tick: Callable[[], object]) -> Path:
    """As bare stereo samples, and so without its tags."""
    name, samples = readable_path(music), folder / "music.raw"
    if not music.is_file():
        raise VistdeskError(f"{name}: there is no such music file.")
    failure = f"{name} is not music that vistdesk can read. Choose an MP3, M4A, WAV, FLAC or Ogg file."
    source = ["-protocol_whitelist", "file", "-format_whitelist", _MUSIC_FORMATS, "-i", f"file:{music.absolute()}"]
    made = ["-map", "0:a:0", "-t", _LONGEST_MUSIC, "-ac", 2, "-ar", RATE, "-f", "s16le", f"file:{samples}"]
    with running([*ffmpeg(), *source, *made], failure, tick):
        pass
    if samples.stat().st_size < RATE:
        raise VistdeskError(failure)
    return samples


def mixed(seconds: float, lines: Sequence[tuple[float, Speech]], music: Path | None) -> Iterator[bytes]:
    """Stereo samples of 16 bits. Music that is too short begins again."""
    voice_of = lru_cache(2)(_voice)
    gain = _LOUDNESS / max(_loudness(music), 0.005) if music else 0
    for second in range(ceil(seconds)):
        times = second + np.arange(RATE) / RATE
        voice, dip = np.zeros(RATE), np.zeros(RATE)
        for start, speech in lines:
            if start - 1 - _DIP < second < start + speech.seconds + 2 * _DIP:
                said = voice_of(speech.file)
                first = second * RATE - round(start * RATE)
                piece = said[max(first, 0) : max(first + RATE, 0)]
                voice[max(-first, 0) : max(-first, 0) + len(piece)] += piece
                away = np.maximum(start - times, (times - start - speech.seconds) / 2)
                dip = np.maximum(dip, np.clip(1 - away / _DIP, 0, 1))
        sound = np.column_stack([voice, voice])
        if music:
            fade = np.clip(np.minimum(times / _FADE_IN, (seconds - times) / _FADE_OUT), 0, 1)
            sound += _second_of(music, second) * (gain * fade * (1 - (1 - _UNDER_THE_VOICE) * dip))[:, None]
        yield (np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes()


def _voice(file: Path) -> _Samples:
    """At the film's rate."""
    with wave.open(str(file)) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2") / 32768
        length = round(len(samples) * RATE / sound.getframerate())
    if not length:
        return np.zeros(0, np.float32)
    return np.asarray(np.fft.irfft(np.fft.rfft(samples), length) * length / len(samples), np.float32)


def _second_of(music: Path, second: int) -> _Samples:
    length, pieces, done = music.stat().st_size // 4, [], 0
    while done < RATE:
        start = (second * RATE + done) % length
        count = min(RATE - done, length - start)
        pieces.append(np.fromfile(music, "<i2", 2 * count, offset=4 * start))
        done += count
    return np.asarray(np.concatenate(pieces).reshape(-1, 2) / 32768, np.float32)


def _loudness(music: Path) -> float:
    """Of its louder passages."""
    seconds = range(max(music.stat().st_size // 4 // RATE, 1))
    return float(np.percentile([np.sqrt(np.mean(_second_of(music, second) ** 2)) for second in seconds], 90))
