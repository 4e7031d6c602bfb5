"""What the pipeline asks of its models. Importing this loads none of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from PIL.Image import Image

from vistdesk.method.bridge.scoring import TermModel
from vistdesk.method.plan.weighing import GraphLayers
from vistdesk.method.see.lexicon import Lexicon
from vistdesk.method.write.tasks import Writer
from vistdesk.story.value import Credits
from vistdesk.text.meaning import Embedder, Vectors


@dataclass(frozen=True)
class Sight:
    """What a captioner says of a photo, unchecked."""

    captions: tuple[str, ...]
    contents: str = ""
    """What else is in it."""


class Captioner(Protocol):
    def see(self, pictures: Sequence[Image], occasion: str) -> Sequence[Sight]: ...


class ImageTextModel(Protocol):
    """Gives unit vectors. The cosine of a photo's and a text's says how well they fit."""

    def embed_photos(self, pictures: Sequence[Image]) -> Vectors: ...

    def embed_texts(self, texts: Sequence[str]) -> Vectors: ...


@dataclass(frozen=True)
class Turn:
    role: Literal["user", "assistant"]
    """Some chat templates have no system role."""
    text: str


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
    image_text: ImageTextModel
    lexicon: Lexicon
    embedder: Embedder
    writer: Writer
    layers: GraphLayers
    terms: TermModel
    device: str
    seers: Credits
    """The models behind a caption."""
    tellers: Credits
    """Those behind a sentence."""
    layers_embedder: Embedder | None = None
    """The one that the graph layers were trained on. Without it, they get `embedder`."""
    photo_vectors: dict[tuple[Path, int], Vectors] = field(default_factory=dict, init=False, compare=False)
    """What `image_text` made of each display copy, so many quarters turned. A copy's name stands for its picture."""
