"""The commonsense model and the writer: two trained adapters on one copy of SmolLM2."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from vistdesk.folders import trained_model
from vistdesk.inference.adapters import read_adapter
from vistdesk.inference.decoding import Decoder, Request
from vistdesk.inference.llama import Llama
from vistdesk.story import prompts
from vistdesk.story.claims import fitting
from vistdesk.story.prompts import Beat, Brief, Cost, Draft, Relation, Told
from vistdesk.story.stand_ins import StandIns

PHRASES = 5
_SPARE_PHRASES = 3
"""Asked for beyond PHRASES, to stand in for the unfit, the far-fetched and the unfinished."""
BEAMS = 8
_NOISE = 0.25


class LanguageModel:
    def __init__(self, model: Llama, tokenizer: Any, interrupt: Callable[[], object] = lambda: None) -> None:
        self.model, self.tokenizer = model, tokenizer
        self._decoder = Decoder(model, tokenizer, interrupt=interrupt)

    def forget(self) -> None:
        self._decoder.forget()

    def complete(self, adapter: str, requests: Sequence[Request], seed: int = 0) -> list[list[Draft]]:
        self._decoder.take_detour(adapter == "commonsense")
        return self._decoder.complete(requests, seed)


def load_language(
    folder: Path, device: torch.device, dtype: torch.dtype, interrupt: Callable[[], object] = lambda: None
) -> LanguageModel:
    base: Any = AutoModelForCausalLM.from_pretrained(folder)
    adapters = [read_adapter(trained_model(name)) for name in ("writer", "commonsense")]
    # A user's text may spell a special token, and must stay text.
    tokenizer = AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
    return LanguageModel(Llama(base.model, base.lm_head, device, dtype, adapters), tokenizer, interrupt)


class AdapterReasoner:
    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    def infer(self, caption: str) -> Mapping[Relation, Sequence[str]]:
        # Phrases differ in their verbs, so they branch after the "to" that all but effects begin with.
        openings: dict[Relation, str] = {r: "" if r == "xEffect" else " to" for r in get_args(Relation)}
        requests = [
            Request(prompts.commonsense_prompt(caption, relation) + opening, 7, PHRASES + _SPARE_PHRASES)
            for relation, opening in openings.items()
        ]
        answers = self._model.complete("commonsense", requests)
        phrases = {
            relation: [f"{opening} {draft.text}".strip() for draft in drafts if draft.finished and draft.text]
            for (relation, opening), drafts in zip(openings.items(), answers, strict=True)
        }
        return {relation: fitting(found, caption)[:PHRASES] for relation, found in phrases.items()}


class AdapterWriter:
    def __init__(self, model: LanguageModel, beams: int = BEAMS) -> None:
        self.language, self._beams = model, beams

    def forget(self) -> None:
        self.language.forget()

    def occasions(self, captions: Sequence[str]) -> Sequence[Draft]:
        return self.language.complete("writer", [Request(prompts.occasion_prompt(captions), 6, 7)])[0]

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
            for drafts, names in zip(self.language.complete("writer", requests, seed), stand_ins, strict=True)
        ]


def _with_stand_ins(request: Request, names: StandIns) -> Request:
    cost = request.cost
    return replace(
        request, prompt=names.put_in(request.prompt), cost=cost and (lambda text: cost(names.taken_out(text)))
    )
