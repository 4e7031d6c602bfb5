"""Quick stand-ins for the models. Their output follows from their input, so a test can tell what they were asked."""

import json
import os
import time
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from vistdesk.library.relations.store import own_triples
from vistdesk.method import pipeline
from vistdesk.method.protocols import Models, Sight
from vistdesk.method.write.prompts import Draft
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress


def make_photo(path, shade=0, size=(64, 48), **options):
    Image.new("RGB", size, (20 * shade % 256, 90, 160)).save(path, **options)
    return path


def tell(story, models, copies):
    return pipeline.run(pipeline.update(story, models, copies, relations=own_triples()), lambda progress: None)[0]


def _number(*inputs):
    return zlib.crc32(repr(inputs).encode())


class Scripted:
    def __init__(self):
        self.calls = []

    def models(self):
        return Models(self, self, self, self, self, self, "paper", (("scripted", "1"),))

    def asked(self, kind):
        return [call[1:] for call in self.calls if call[0] == kind]

    def see(self, pictures):
        return [*map(self._see, pictures)]

    def _see(self, picture):
        shade = round(picture.getpixel((0, 0))[0] / 20)
        self.calls.append(("see", shade))
        kite = "tall kite" if picture.height > picture.width else "kite"
        return Sight(f"A {kite} number {shade}.", ("kite", f"sky{shade}"))

    def occasion_odds(self, pictures, occasions):
        return [[3 * ("kite" in occasion) for occasion in occasions] for _ in pictures]

    def infer(self, captions):
        return [*map(self._infer, captions)]

    def _infer(self, caption):
        self.calls.append(("infer", caption))
        relations = ("xNeed", "xIntent", "xEffect", "xWant")
        return {r: [f"to {r[1:].lower()} {_number(caption, r, i) % 1000}" for i in range(5)] for r in relations}

    def embed(self, texts):
        vectors = np.array([np.random.default_rng(_number(text)).normal(size=16) for text in texts])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def learnt(self, weights, vectors, adjacency):
        return vectors + 5 * adjacency @ vectors

    def log_probabilities(self, sets):
        return [-1 - _number(term, each.terms) % 100 / 50 for each in sets for term in each.terms]

    def forget(self):
        pass

    def occasions(self, captions):
        self.calls.append(("occasion", captions))
        return [Draft("kite day", -1)]

    def sentences(self, brief, told, beat, successor, cost, seed):
        self.calls.append(("sentence", brief, told, beat, successor))
        teller = {"we": "us", "I": "me", "they": "them"}[brief.voice]
        names = "".join(f" with {name}" for name in (*beat.mention, *beat.stressed, beat.note) if name)
        return [Draft(f"Up went {beat.caption[:-1].lower()}{names} for {teller}, take {seed % 10000}.", -1)]

    def bridges(self, gaps, seed):
        self.calls += [("bridge", *gap[:3]) for gap in gaps]
        return [
            [Draft(f"Then came the wish {idea}, take {seed % 10000}.", -0.5 - _number(idea) % 100 / 100)]
            for _, _, idea, _ in gaps
        ]

    def titles(self, brief, told, seed):
        self.calls.append(("title", brief))
        return [Draft(f"Kites {seed % 10000}", -1)]


def load(lineup, report, interrupt):
    """A loader for the worker. Files in VISTDESK_HOME count its loads, hold it up and make it fail."""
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
        def infer(self, captions):
            while (home / "hold").exists():
                interrupt()
                time.sleep(0.01)
            return super().infer(captions)

        def sentences(self, *request):
            while (home / "hold-writer").exists():  # deaf to interruption, so its answer comes late
                time.sleep(0.01)
            if (home / "bug").exists():
                raise KeyError("a bug")
            if (home / "small-card").exists() and lineup.device != "cpu" and len(self.asked("sentence")) == 2:
                raise RuntimeError("CUDA out of memory. Tried to allocate 20.00 MiB")
            return super().sentences(*request)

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
    """There is none, unless the file `eyes` in VISTDESK_HOME has what `Eyes` see. While it is empty, they wait."""
    file = Path(os.environ["VISTDESK_HOME"], "eyes")
    while file.exists() and not file.read_text():
        interrupt()
        time.sleep(0.01)
    return Eyes(json.loads(file.read_text())) if file.exists() else None
