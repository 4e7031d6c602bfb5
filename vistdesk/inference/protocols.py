"""What the pipeline asks of its models. Importing this loads none of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from vistdesk.story.meaning import Embedder
from vistdesk.story.prompts import Beat, Brief, Cost, Draft, Relation, Told
from vistdesk.story.scoring import TermModel
from vistdesk.story.weighing import GraphLayers


@dataclass(frozen=True)
class Sight:
    caption: str
    themes: tuple[str, ...]


class Captioner(Protocol):
    def see(self, picture: Image) -> Sight: ...

    def occasion_odds(self, picture: Image, occasions: Sequence[str]) -> Sequence[float]:
        """For each occasion, the log-odds that the picture was taken at one."""


class Reasoner(Protocol):
    def infer(self, caption: str) -> Mapping[Relation, Sequence[str]]:
        """Five phrases for each relation, the likeliest first."""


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
