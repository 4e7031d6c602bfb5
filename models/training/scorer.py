"""Train the masked term scorer on the plain corpus."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import torch
from torch import nn
from torch.nn.utils import parametrize

from models.training.plain_corpus import PlainStory, read_plain
from models.training.recipes import SCORER_EPOCHS, SCORER_RAREST_TERM, SCORER_RATE, SCORER_STORIES_A_STEP
from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import EMBEDDER
from vistdesk.inference.models.embedder import SentenceEmbedder
from vistdesk.inference.models.term_model import TERMS, WEIGHTS, WIDTH, MaskedTerms, load_term_model
from vistdesk.inference.runtime.compact import save_compact
from vistdesk.method.bridge.scoring import TermSet, perplexity, score, terms_in
from vistdesk.text.words import LIGHT_VERBS, content_words, stem, themes_in

_NOUN = re.compile(r"\b(?:the|an?|our|my|their) (\w+)(?=[,.]| (?:and|of|in|on|at|with|is|are|was|were)\b)")
_REPLACEMENTS = 5

Form = Callable[[PlainStory], list[TermSet]]


def vocabulary(stories: Sequence[PlainStory]) -> dict[str, str]:
    """Each noun's and action's stem, with its commonest spelling. Both are known by where the corpus puts them."""
    texts = [text for s in stories for p in s.photos for text in (p.caption, p.sentence)]
    texts += [text for s in stories for b in s.bridges for text in (b.idea, b.sentence)]
    phrases = [text for s in stories for p in s.photos for text in (p.before, p.after)]
    phrases += [part for s in stories for b in s.bridges for part in b.idea.split(" - ")]
    telling = {stem(word) for text in texts for word in _NOUN.findall(text.lower())}
    telling |= {stem(word) for phrase in phrases for word in content_words(phrase)[:1]}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for word in (word for text in texts for word in themes_in(text)):
        spellings[stem(word)][word] += 1
    kept = sorted(term for term in telling - LIGHT_VERBS if spellings[term].total() >= SCORER_RAREST_TERM)
    return {term: spellings[term].most_common(1)[0][0] for term in kept}


def as_told(story: PlainStory) -> list[TermSet]:
    return _woven([terms_in(p.sentence) for p in story.photos], [b.sentence for b in story.bridges])


def as_planned(story: PlainStory) -> list[TermSet]:
    """As the pipeline scores it, before a bridge is written."""
    return _woven([terms_in(p.caption) for p in story.photos], [b.idea for b in story.bridges])


def varied(story: PlainStory, rng: random.Random) -> list[TermSet]:
    """Told, planned or a mix, with some of its bridges."""
    mixed = _woven([terms_in(p.caption, p.sentence) for p in story.photos], [b.idea for b in story.bridges])
    share = rng.uniform(0.2, 1.2)
    return [s for s in rng.choice([as_told(story), as_planned(story), mixed]) if not s.bridge or rng.random() < share]


def _woven(photos: Sequence[TermSet], bridges: Sequence[str]) -> list[TermSet]:
    return [photos[0], *(s for b, p in zip(bridges, photos[1:], strict=True) for s in (terms_in(b, bridge=True), p))]


class _FromMeaning(nn.Module):
    """A table of terms as a map of their sentence embeddings, so that a rare term learns from its kin."""

    def __init__(self, meanings: torch.Tensor, scale: float) -> None:
        super().__init__()
        self._meanings = nn.functional.normalize(meanings - meanings.mean(0)) * scale
        self.map = nn.Linear(meanings.shape[1], WIDTH, bias=False)

    def forward(self, own: torch.Tensor) -> torch.Tensor:
        mapped: torch.Tensor = self.map(self._meanings)
        return mapped + own / 10


def preferences(model: MaskedTerms, stories: Sequence[PlainStory], form: Form) -> dict[str, float]:
    """How often a true sequence beats itself with one bridge replaced. A tie is a loss."""
    rng, sequences = random.Random(0), [form(story) for story in stories]
    wins = defaultdict(list)
    for true in sequences:
        own = model.log_probabilities(true)
        foreign = [s for other in sequences if other is not true for s in other if s.bridge]
        for place in range(1, len(true), 2):
            rivals = {
                "another story": rng.sample(foreign, _REPLACEMENTS),
                "another gap": set(true[1::2]) - {true[place]},
            }
            for origin, bridges in rivals.items():
                for bridge in bridges:
                    changed = model.log_probabilities([*true[:place], bridge, *true[place + 1 :]])
                    for measure in (perplexity, score):
                        wins[f"{origin}, by {measure.__name__}"].append(measure(own) < measure(changed))
    return {name: round(fmean(won), 3) for name, won in wins.items()} | {"gaps": sum(len(s) // 2 for s in sequences)}


def main(out: Path) -> dict[str, object]:
    torch.manual_seed(0)
    rng, corpus = random.Random(0), read_plain()
    stories, held_out = ([story for story in corpus if story.held_out == held] for held in (False, True))
    words = vocabulary(stories)
    embedder = SentenceEmbedder(downloads.fetch([EMBEDDER], lambda progress: None)[EMBEDDER], torch.device("cpu"))
    meanings = torch.from_numpy(embedder.embed(list(words.values())))
    model = MaskedTerms(list(words))
    for table, scale in ((model.terms, 20), (model.output, 3)):
        parametrize.register_parametrization(table, "weight", _FromMeaning(meanings, scale))
    batches = range(0, len(stories), SCORER_STORIES_A_STEP)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, SCORER_RATE, SCORER_EPOCHS * len(batches), pct_start=0.1)
    for epoch in range(SCORER_EPOCHS):
        rng.shuffle(stories)
        model.train()
        for first in batches:
            (-model([varied(story, rng) for story in stories[first : first + SCORER_STORIES_A_STEP]]).mean()).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        with torch.no_grad():
            loss = -model.eval()([as_told(story) for story in held_out]).mean().item()
        print(f"epoch {epoch + 1}/{SCORER_EPOCHS}  held-out loss {loss:.3f}", flush=True)
    for table in (model.terms, model.output):
        parametrize.remove_parametrizations(table, "weight")
    save_compact(model, out / WEIGHTS)
    (out / TERMS).write_text(json.dumps(list(words)) + "\n")
    saved = load_term_model(out)
    log = {"terms": len(words), "stories": len(stories), "epochs": SCORER_EPOCHS, "held_out_loss": round(loss, 3)}
    tests = {form.__name__: preferences(saved, held_out, form) for form in (as_told, as_planned)}
    return {**log, **tests}
