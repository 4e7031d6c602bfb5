"""A film in H.264 and AAC. FFmpeg is given pixels and samples, and never a word of the story."""

import shutil
from math import ceil
from pathlib import Path

from vistdesk.album.gathering import staging_folder
from vistdesk.export.document import Document, document_of
from vistdesk.export.film import sound
from vistdesk.export.film.frames import RATE, SIZES, Camera
from vistdesk.export.film.programs import ffmpeg, running
from vistdesk.export.film.timeline import Timeline, script, timeline_of
from vistdesk.export.film.voice import spoken
from vistdesk.export.job import Job
from vistdesk.export.layout import typeset
from vistdesk.export.layout.covers import cover_picture
from vistdesk.export.layout.kit import kit_for
from vistdesk.export.output import Output
from vistdesk.export.replacing import MAKER
from vistdesk.system.progress import Progress

_BYTES_A_PHOTO = 2_900_000
"""So that five stay under the 16 MB that some chats allow."""
_SOUND_BITS, _LEAST_BITS, _MOST_BITS = 96_000, 80_000, 5_000_000
"""For a second."""


def write(job: Job, output: Output) -> None:
    document = document_of(job.story, job.copies)
    output.cautions += typeset.font_caution(document.text)
    with staging_folder() as folder:
        music = job.music and sound.decoded_music(job.music, folder, lambda: output.report(Progress("wait", 0, 0)))
        kit = kit_for(document, job.theme, output)
        speech = spoken(script(document), folder, output.report) if job.narration else {}
        seconds = {text: each.seconds for text, each in speech.items()}
        timeline = timeline_of(document, cover_picture(document, kit), seconds)
        with (folder / "sound.raw").open("wb") as file:
            file.writelines(sound.mixed(timeline.seconds, [(at, speech[text]) for at, text in timeline.lines], music))

        def report(second: int) -> None:
            output.report(Progress("film", second, ceil(timeline.seconds)))

        command = _command(job, folder, _bits(document, timeline))
        failure = f"{job.target} could not be encoded. The log says why."
        with running(command, failure, lambda: report(ceil(timeline.seconds) - 1)) as encoder:
            assert encoder.stdin
            for number, frame in enumerate(Camera(timeline, kit, SIZES[job.shape]).frames()):
                if number % 5 == 0:
                    report(number // RATE)
                encoder.stdin.write(frame.data)
        with (folder / "film.mp4").open("rb") as film:
            shutil.copyfileobj(film, output.open(job.target))


def _bits(document: Document, timeline: Timeline) -> int:
    """The picture's most for a second. The encoder may run a second's worth ahead of it."""
    allowed = 8 * _BYTES_A_PHOTO * max(len(document.passages), 5) / (timeline.seconds + 1) - _SOUND_BITS
    return round(min(max(allowed, _LEAST_BITS), _MOST_BITS))


def _command(job: Job, folder: Path, bits: int) -> list[object]:
    width, height = SIZES[job.shape]
    return [
        *ffmpeg(),
        *("-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", f"{width}x{height}", "-framerate", RATE),
        *("-i", "pipe:0", "-f", "s16le", "-ar", sound.RATE, "-ac", 2, "-i", f"file:{folder / 'sound.raw'}"),
        *("-vf", "scale=out_color_matrix=bt709,format=yuv420p,setparams=color_primaries=bt709:color_trc=bt709"),
        *("-c:v", "libx264", "-preset", "veryfast", "-profile:v", "high", "-level:v", "4.0", "-colorspace", "bt709"),
        *("-crf", 22, "-maxrate", bits, "-bufsize", bits, "-c:a", "aac", "-b:a", _SOUND_BITS),
        *("-metadata", f"encoding_tool={MAKER}", "-movflags", "+faststart", f"file:{folder / 'film.mp4'}"),
    ]
