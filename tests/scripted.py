"""Quick stand-ins for the models. Their output follows from their input, so a test can tell what they were asked."""

import json
import os
import time
import zlib
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from PIL import Image

from vistdesk.library.relations.store import own_triples
from vistdesk.method import pipeline
from vistdesk.method.protocols import Models, Sight
from vistdesk.method.see.lexicon import Lexicon, Occasion
from vistdesk.method.write.prompts import Draft
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress

PATIENCE = 300
"""The seconds after which a wait counts as a hang. A busy machine must never come near them."""


def make_photo(path, shade=0, size=(64, 48), **options):
    Image.new("RGB", size, (20 * shade % 256, 90, 160)).save(path, **options)
    return path


def tell(story, models, copies):
    return pipeline.run(pipeline.update(story, models, copies, relations=own_triples()), lambda progress: None)[0]


def _number(*inputs):
    return zlib.crc32(repr(inputs).encode())


def _vectors(texts, width=16):
    vectors = np.array([np.random.default_rng(_number(text)).normal(size=width) for text in texts], np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _shade(picture):
    return round(picture.getpixel((0, 0))[0] / 20)


THEMES = ("kite", "string", *(f"thing{letter}" for letter in ascii_lowercase), "cake")
OCCASIONS = (Occasion("kite day", "day out"), Occasion("picnic", "day out"), Occasion("funeral", "loss", solemn=True))
LEXICON = Lexicon(THEMES, np.eye(len(THEMES), 768, dtype=np.float32), OCCASIONS, np.eye(3, 768, dtype=np.float32))


class Scripted:
    def __init__(self):
        self.calls = []

    def models(self):
        seers, tellers = (("scripted eyes", "1"),), (("scripted", "1"),)
        return Models(self, self, LEXICON, self, self, self, self, "paper", seers, tellers)

    def asked(self, kind):
        return [call[1:] for call in self.calls if call[0] == kind]

    def see(self, pictures, occasion):
        return [*map(self._see, pictures)]

    def _see(self, picture):
        self.calls.append(("see", _shade(picture)))
        kite = "tall kite" if picture.height > picture.width else "kite"
        return Sight((f"A {kite} number {_shade(picture)}.",), "a kite")

    def embed_photos(self, pictures):
        """Each shows the lexicon's themes in their order, the first most clearly."""
        vectors = _vectors([picture.resize((2, 2)).tobytes() for picture in pictures], 768)
        vectors[:, : len(THEMES)] = 0.2 * 0.7 ** np.arange(len(THEMES))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def embed_texts(self, texts):
        return _vectors(texts, 768)

    def ideas(self, brief, numbers):
        return [self._ideas(brief.photos[number - 1].caption) for number in numbers]

    def _ideas(self, caption):
        self.calls.append(("infer", caption))
        sides = (("need", "intend"), ("effect", "want"))
        return [[f"to {verb} {_number(caption, verb, i) % 1000}" for verb in side for i in range(3)] for side in sides]

    def embed(self, texts):
        return _vectors(texts)

    def learnt(self, weights, vectors, adjacency):
        return vectors + 5 * adjacency @ vectors

    def log_probabilities(self, sets):
        return [-1 - _number(term, each.terms) % 100 / 50 for each in sets for term in each.terms]

    def forget(self):
        pass

    def sentences(self, brief, lines, pictures):
        told = []
        for line in lines:
            drafts = self.sentence(brief, list(told), line.beat, line.want) if line.want else [Draft(line.text, 0)]
            told.append((line.beat, drafts[0].text))
            if line.want:
                yield drafts

    def sentence(self, brief, told, beat, want):
        self.calls.append(("sentence", brief, told, beat, want))
        teller = {"we": "us", "I": "me", "they": "them"}[brief.voice]
        cues = (beat.place, beat.sight, beat.people, beat.company, *beat.pinned, beat.note)
        shown = brief.photos[beat.number - 1].caption[:-1].lower() + "".join(f" with {cue}" for cue in cues if cue)
        return [Draft(f"Up went {shown} for {teller}, take {(want.seed + i) % 10000}.", -1) for i in range(4)]

    def bridges(self, brief, told, gaps, others):
        self.calls += [("bridge", brief, told, matter.text) for matter, _ in gaps]
        return [
            [Draft(f"Then came the wish {matter.text}, take {(want.seed + i) % 10000}.", -1) for i in range(4)]
            for matter, want in gaps
        ]

    def titles(self, brief, told, seed):
        self.calls.append(("title", brief))
        return [Draft(f"Kites {seed % 10000}", -1)]


def load(lineup, report, interrupt):
    """A loader for the worker. Files in VISTDESK_HOME count its loads and looks, hold it up and make it fail."""
    home = Path(os.environ["VISTDESK_HOME"])
    report(Progress("load"))
    while (home / "download").exists():
        report(Progress("download", 512, 1335))
        time.sleep(0.05)
    if (home / "offline").exists():
        raise VistdeskError("The models could not be downloaded.")
    with (home / "loads").open("a") as file:
        file.write("x")

    class Held(Scripted):
        def see(self, *request):
            with (home / "looks").open("a") as file:
                file.write("x")
            while (home / "hold-captioner").exists():
                interrupt()
                time.sleep(0.01)
            return super().see(*request)

        def ideas(self, *request):
            while (home / "hold").exists():
                interrupt()
                time.sleep(0.01)
            return super().ideas(*request)

        def sentence(self, brief, told, beat, want):
            while (home / "hold-writer").exists():  # deaf to interruption, so its answer comes late
                time.sleep(0.01)
            if (home / "bug").exists():
                raise KeyError("a bug")
            if (home / "small-card").exists() and lineup.device != "cpu" and len(self.asked("sentence")) == 2:
                raise RuntimeError("CUDA out of memory. Tried to allocate 20.00 MiB")
            drafts = super().sentence(brief, told, beat, want)
            want.hear(f"Maybe <b>{beat.number}</b>")
            while (home / f"hold-draft-{beat.number}").exists():
                interrupt()
                time.sleep(0.01)
            return drafts

    return replace(Held().models(), device="paper" if lineup.device == "auto" else lineup.device)


class Eyes:
    """An image-text model. A photo means the colour at its middle, and `seen` gives the colour that a text means."""

    def __init__(self, seen=None):
        self.seen, self.texts = seen or {}, []

    def embed_photos(self, pictures):
        return np.stack([self._vector(p.getpixel((p.width // 2, p.height // 2))) for p in pictures])

    def embed_texts(self, texts):
        self.texts += texts
        meant = [[colour for words, colour in self.seen.items() if words in text] for text in texts]
        return np.stack([self._vector(found[0]) if found else np.zeros(65, np.float32) for found in meant])

    def _vector(self, colour):
        red, green, blue = (level // 64 for level in colour)
        return np.eye(65, dtype=np.float32)[16 * red + 4 * green + blue]


def load_image_text(lineup, report, interrupt, download=False):
    """There is none, unless the file `eyes` in VISTDESK_HOME has what `Eyes` see. While it is empty, they wait.

    While the file `missing eyes` is there they are being downloaded, which fails once the file `offline` is there too.
    """
    file = Path(os.environ["VISTDESK_HOME"], "eyes")
    while file.with_name("missing eyes").exists():
        if not download:
            return None
        report(Progress("download", 100, 400))
        if file.with_name("offline").exists():
            raise VistdeskError("The model could not be downloaded.")
        time.sleep(0.01)
    while file.exists() and not file.read_text():
        interrupt()
        time.sleep(0.01)
    return Eyes(json.loads(file.read_text())) if file.exists() else None
