"""What the pipeline asks of its models. Importing this loads none of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from vistdesk.method.bridge.scoring import TermModel
from vistdesk.method.plan.weighing import GraphLayers
from vistdesk.method.write.instructions import Turn
from vistdesk.method.write.prompts import Beat, Brief, Cost, Draft, Relation, Told
from vistdesk.text.meaning import Embedder, Vectors

Phrases = Mapping[Relation, Sequence[str]]
"""Five for each relation, the likeliest first."""


@dataclass(frozen=True)
class Sight:
    caption: str
    themes: tuple[str, ...]


class Captioner(Protocol):
    def see(self, pictures: Sequence[Image]) -> Sequence[Sight]: ...

    def occasion_odds(self, pictures: Sequence[Image], occasions: Sequence[str]) -> Sequence[Sequence[float]]:
        """For each picture, the log-odds that it was taken at each occasion. Empty if the captioner cannot tell."""


class ImageTextModel(Protocol):
    """Gives unit vectors. The cosine of a photo's and a text's says how well they fit."""

    def embed_photos(self, pictures: Sequence[Image]) -> Vectors: ...

    def embed_texts(self, texts: Sequence[str]) -> Vectors: ...


class Reasoner(Protocol):
    def infer(self, captions: Sequence[str]) -> Sequence[Phrases]: ...


class Writer(Protocol):
    """Each request gets several drafts, and the same ones for the same seed."""

    def forget(self) -> None:
        """Drop what was computed for earlier requests, whose rounding could tip a later choice."""

    def occasions(self, captions: Sequence[str]) -> Sequence[Draft]: ...

    def sentences(
        self, brief: Brief, told: Told, beat: Beat, successor: str, cost: Cost, seed: int
    ) -> Sequence[Draft]: ...

    def bridges(self, gaps: Sequence[tuple[Brief, Told, str, Cost]], seed: int) -> Sequence[Sequence[Draft]]:
        """For each gap, drafts that express its idea between the last two sentences told."""

    def titles(self, brief: Brief, told: Told, seed: int) -> Sequence[Draft]: ...


class Chat(Protocol):
    """A model that follows instructions."""

    name: str
    """As an error's first words."""

    @property
    def sees(self) -> bool:
        """Whether it takes pictures."""

    def answers(
        self, turns: Sequence[Turn], max_tokens: int, count: int = 1, seed: int = 0, pictures: Sequence[Image] = ()
    ) -> list[str]:
        """One answer is the likeliest, and several are sampled. Pictures go, in order, with the last turn."""


@dataclass(frozen=True)
class Models:
    captioner: Captioner
    reasoner: Reasoner
    embedder: Embedder
    writer: Writer
    layers: GraphLayers
    terms: TermModel
    device: str
    revisions: tuple[tuple[str, str], ...]
    layers_embedder: Embedder | None = None
    """The one that the graph layers were trained on. Without it, they get `embedder`."""
