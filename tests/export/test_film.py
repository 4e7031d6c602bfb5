import os
import re
import subprocess
import wave
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from imageio_ffmpeg import get_ffmpeg_exe, read_frames
from PIL import Image

from tests.camera import scene
from vistdesk.export.document import document_of
from vistdesk.export.film import programs, sound, voice
from vistdesk.export.film.frames import SIZES
from vistdesk.export.film.timeline import script, timeline_of
from vistdesk.export.formats import mp4
from vistdesk.export.job import Job
from vistdesk.export.saving import export
from vistdesk.story import edits
from vistdesk.story.stretch import stretched
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import unreported

pytestmark = pytest.mark.usefixtures("small_film")


def tone(path, hertz, seconds, rate=22_050):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((9000 * np.sin(np.arange(rate * seconds) * 2 * np.pi * hertz / rate)).astype("<i2").tobytes())
    return path


def heard(film):
    command = [get_ffmpeg_exe(), "-v", "error", "-i", film, "-ac", "1", "-ar", "8000", "-f", "s16le", "-"]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "<i2") / 32768


def seen(film):
    facts, *frames = read_frames(str(film))
    return facts, np.array([np.frombuffer(frame, np.uint8).reshape(*facts["size"][::-1], 3) for frame in frames], int)


@pytest.fixture
def two(story):
    return edits.arranged(story, list(story.moments[:2]))


@pytest.mark.parametrize("shape", SIZES)
def test_a_film_shows_each_photo_in_its_colour_and_changes_softly(two, copies, home, shape):
    for photo, colour in zip(two.photos, [(200, 40, 40), (40, 40, 200)], strict=True):
        Image.new("RGB", (64, 48), colour).save(copies / photo.copy)
    facts, frames = seen(export(Job(two, copies, home / "a.mp4", shape=shape, narration=False)).target)
    assert (facts["codec"], facts["audio_codec"], facts["size"]) == ("h264", "aac", SIZES[shape])
    assert facts["pix_fmt"].startswith("yuv420p")
    spot = frames[:, round(0.38 * SIZES[shape][1]), 12]
    red, blue = (np.flatnonzero(abs(spot - colour).max(axis=1) < 8) for colour in [(200, 40, 40), (40, 40, 200)])
    assert red[-1] < blue[0] or shape != "square"
    assert min(len(red), len(blue)) > 50
    assert abs(np.diff(spot, axis=0)).max() < 30


def test_a_photo_drifts_and_markup_in_a_title_is_only_drawn(two, copies, home):
    scene(1).save(copies / two.photos[0].copy)
    title = "a':b,c;[d]=%{pts} \\ #e <f>"
    film = export(Job(edits.with_title(two, title), copies, home / "-a: b.mp4", narration=False)).target
    frames = seen(film)[1]
    assert 0 < abs(frames[140, :50] - frames[141, :50]).mean() < abs(frames[140, :50] - frames[190, :50]).mean()
    assert frames[25].max() > 200 > frames[25, :15].max()
    assert b"%{pts}" not in film.read_bytes()
    assert export(Job(two, copies, film, narration=False)).files == [film]  # its own film may be replaced


def test_the_voice_sets_the_pace_and_every_word_is_on_screen(story, copies):
    story = edits.with_sentence(stretched(story, 8), story.photos[0].id, "photo", "far and wide " * 70)
    document = document_of(story, copies)
    quick, slow = (
        timeline_of(document, document.passages[1].picture, dict.fromkeys(script(document), n)) for n in (5, 45)
    )
    assert slow.seconds > quick.seconds + 8 * 35
    assert all(later - earlier > 45 for (earlier, _), (later, _) in pairwise(slow.lines))
    assert all(a.end <= b.start + 1e-9 for a, b in pairwise(slow.cues))
    assert " ".join(cue.text for cue in slow.cues[1:]) == " ".join(passage.text for passage in document.passages)
    assert max(len(cue.text) for cue in slow.cues) <= 130


def test_five_photos_stay_under_16_mb_however_long_they_are_read(story, copies):
    document = document_of(stretched(story, 9), copies)
    for seconds in (1, 8, 50):
        timeline = timeline_of(document, document.passages[1].picture, dict.fromkeys(script(document), seconds))
        assert (mp4._bits(document, timeline) + 96_000) * (timeline.seconds + 1) / 8 < 15_500_000


def test_music_repeats_and_is_lowered_under_the_voice(tmp_path):
    music = sound.decoded_music(tone(tmp_path / "a';[b]: c.wav", 440, 2), tmp_path, lambda: None)
    speech = voice.Speech(tone(tmp_path / "speech.wav", 1000, 3), 3)
    samples = np.frombuffer(b"".join(sound.mixed(14, [(4.5, speech)], music)), "<i2")[::2].reshape(14, -1)
    tune, words = abs(np.fft.rfft(samples))[:, [440, 1000]].T
    assert tune[9] == pytest.approx(tune[2], rel=0.02)
    assert tune[6] < tune[2] / 4 < words[6] / 4
    assert words[2] < words[6] / 1000
    assert (words[4], words[7]) == pytest.approx((words[6] / 2,) * 2, rel=0.02)


def test_a_film_has_its_music_but_not_the_musics_name(two, copies, home, tmp_path):
    job = Job(two, copies, home / "a.mp4", narration=False, music=tone(tmp_path / "our song.wav", 440, 3))
    samples = heard(export(job).target)[16_000:24_000]
    assert abs(np.fft.rfft(samples)).argmax() == 440
    assert b"our song" not in job.target.read_bytes()
    (tmp_path / "list.m3u").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nour song.wav\n#EXT-X-ENDLIST\n")
    for name, cause in (("list.m3u", " is not music"), ("gone.mp3", ": there is no such")):
        with pytest.raises(VistdeskError, match=re.escape(name + cause)):
            export(replace(job, music=tmp_path / name))


@pytest.mark.skipif(os.name != "posix", reason="it runs a shell")
def test_a_program_is_told_to_send_no_telemetry_and_is_stopped_by_cancel(tmp_path):
    def cancel():
        if (tmp_path / "said").exists():
            raise KeyboardInterrupt

    command = ["sh", "-c", 'cd "$0"; echo $ORT_DISABLE_TELEMETRY > part; mv part said; exec sleep 600', tmp_path]
    with pytest.raises(KeyboardInterrupt), programs.running(command, "", cancel) as process:
        pass
    assert ((tmp_path / "said").read_text(), process.returncode) == ("1\n", -9)


def test_the_voice_is_given_only_what_it_can_read():
    assert [*map(voice.sayable, ["Zoë's [[kæt]] café 😀\n!", "東京", "…"])] == ["Zoë's kæt café !", "", ""]


@pytest.mark.real_models
def test_the_real_voice_reads_each_line(tmp_path):
    short, long = "Hello.", "We walked along the river until the lamps came on."
    speech = voice.spoken([long, "東京", short], tmp_path, unreported)
    assert list(speech) == [long, short]
    assert 0.3 < speech[short].seconds < 1.8 < speech[long].seconds < 6
    assert heard(speech[long].file).std() > 0.03
