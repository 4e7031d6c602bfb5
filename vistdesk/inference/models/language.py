"""The commonsense model and the writer: two trained adapters on one copy of SmolLM2."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from vistdesk.inference.runtime.adapters import read_adapter
from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.decoding import Decoder, Request, Work, together
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.inference.runtime.llama import Llama
from vistdesk.inference.runtime.vocabulary import Vocabulary
from vistdesk.method.protocols import Phrases
from vistdesk.method.write import prompts
from vistdesk.method.write.claims import fitting
from vistdesk.method.write.prompts import Beat, Brief, Cost, Draft, Relation, Told
from vistdesk.method.write.stand_ins import StandIns
from vistdesk.system.folders import trained_model

PHRASES = 5
_SPARE_PHRASES = 3
"""Asked for beyond PHRASES, to stand in for the unfit, the far-fetched and the unfinished."""
BEAMS = 8
_NOISE = 0.25


@dataclass(frozen=True)
class LanguageModel:
    model: Llama
    tokenizer: Vocabulary
    interrupt: Callable[[], object] = lambda: None


def load_language(folder: Path, kernel: Kernel, interrupt: Callable[[], object] = lambda: None) -> LanguageModel:
    checkpoint = Checkpoint(folder)
    adapters = [read_adapter(trained_model(name)) for name in ("writer", "commonsense")]
    model = Llama(
        checkpoint.config, checkpoint.under("model"), lambda: checkpoint["model.embed_tokens.weight"], kernel, adapters
    )
    return LanguageModel(model, Vocabulary(folder, "<|im_end|>", markup=False), interrupt)


class AdapterReasoner:
    def __init__(self, model: LanguageModel) -> None:
        self._language = model

    def infer(self, captions: Sequence[str]) -> Sequence[Phrases]:
        return together(self._language.model, [*map(self._infer, captions)])

    def _infer(self, caption: str) -> Work[Phrases]:
        # Phrases differ in their verbs, so they branch after the "to" that all but effects begin with.
        openings: dict[Relation, str] = {r: "" if r == "xEffect" else " to" for r in get_args(Relation)}
        requests = [
            Request(prompts.commonsense_prompt(caption, relation) + opening, 7, PHRASES + _SPARE_PHRASES)
            for relation, opening in openings.items()
        ]
        answers = yield from Decoder(self._language.model, self._language.tokenizer, detour=True).complete(requests)
        phrases = {
            relation: [f"{opening} {draft.text}".strip() for draft in drafts if draft.finished and draft.text]
            for (relation, opening), drafts in zip(openings.items(), answers, strict=True)
        }
        return {relation: fitting(found, caption)[:PHRASES] for relation, found in phrases.items()}


class AdapterWriter:
    def __init__(self, model: LanguageModel, beams: int = BEAMS) -> None:
        self.language, self._beams = model, beams
        self._decoder = Decoder(model.model, model.tokenizer)

    def forget(self) -> None:
        self._decoder.forget()

    def occasions(self, captions: Sequence[str]) -> Sequence[Draft]:
        return self._complete([Request(prompts.occasion_prompt(captions), 6, 7)])[0]

    def sentences(self, brief: Brief, told: Told, beat: Beat, successor: str, cost: Cost, seed: int) -> Sequence[Draft]:
        room = 28 + len(" ".join([*beat.mention, beat.note])) // 2
        request = Request(prompts.sentence_prompt(brief, told, beat, successor), room, self._beams, cost, _NOISE)
        return self._drafts([(request, brief, [*told, (beat, "")])], seed)[0]

    def bridges(self, gaps: Sequence[tuple[Brief, Told, str, Cost]], seed: int) -> Sequence[Sequence[Draft]]:
        asked = [
            (Request(prompts.bridge_prompt(brief, told, idea), 24, self._beams, cost, _NOISE), brief, told)
            for brief, told, idea, cost in gaps
        ]
        return self._drafts(asked, seed)

    def titles(self, brief: Brief, told: Told, seed: int) -> Sequence[Draft]:
        request = Request(prompts.title_prompt(brief, told), 16, 6, lambda text: 0, _NOISE)
        return self._drafts([(request, brief, told)], seed)[0]

    def _drafts(self, asked: Sequence[tuple[Request, Brief, Told]], seed: int) -> list[list[Draft]]:
        stand_ins = [StandIns(brief, (beat.note for beat, _ in told)) for _, brief, told in asked]
        requests = [_with_stand_ins(request, names) for (request, _, _), names in zip(asked, stand_ins, strict=True)]
        return [
            [replace(draft, text=names.taken_out(draft.text)) for draft in drafts]
            for drafts, names in zip(self._complete(requests, seed), stand_ins, strict=True)
        ]

    def _complete(self, requests: Sequence[Request], seed: int = 0) -> list[list[Draft]]:
        return together(self.language.model, [self._decoder.complete(requests, seed)], self.language.interrupt)[0]


def _with_stand_ins(request: Request, names: StandIns) -> Request:
    cost = request.cost
    return replace(
        request, prompt=names.put_in(request.prompt), cost=cost and (lambda text: cost(names.taken_out(text)))
    )
