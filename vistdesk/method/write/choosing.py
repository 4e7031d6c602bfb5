"""Choose among the writer's finished drafts."""

from collections.abc import Sequence
from statistics import fmean

from vistdesk.method.write.claims import invention
from vistdesk.method.write.critic import Critic
from vistdesk.method.write.prompts import Beat, Draft
from vistdesk.text.meaning import Embedder, cosines
from vistdesk.text.words import stems

# In units of the writer's mean log-probability for a token.
_GROUNDING = 1.0
_INVENTION = 0.35
_SEEN = 0.25
_UNUSABLE = 10.0

GENERAL_OCCASIONS = (Draft("day out", -1.9), Draft("party", -1.9), Draft("gathering", -1.9))
"""Rivals for the writer's guesses, scored as a weak one is."""
_SURE = 3.0
"""In log-odds."""
_TOKENS = 18
"""In a usual sentence. The critic's cost is spread over them."""
_GROUNDED = 0.5
"""A draft earns nothing for being closer to its caption than the corpus's sentences usually are (cosine)."""


def best_sentence(embedder: Embedder, drafts: Sequence[Draft], beat: Beat, critic: Critic) -> Draft:
    shown = f"{beat.caption} {beat.note}".strip()
    closeness = dict(zip(drafts, cosines(embedder, [(draft.text, shown) for draft in drafts]), strict=True))
    return max(drafts, key=lambda draft: _merit(draft, critic, _GROUNDING * min(closeness[draft], _GROUNDED)))


def best_bridge(drafts: Sequence[Draft], critic: Critic) -> Draft:
    return max(drafts, key=lambda draft: _merit(draft, critic))


def best_title(drafts: Sequence[Draft], sentences: Sequence[str], taken: Sequence[str] = ()) -> Draft:
    """Prefer a title made of the story's own words, and not `taken` by the story or another chapter."""
    story = set(stems(" ".join(sentences)))

    def merit(draft: Draft) -> float:
        words = stems(draft.text)
        if not (draft.finished and words):
            return -_UNUSABLE
        return draft.score + len(story & set(words)) / len(words) - _UNUSABLE / 2 * (draft.text in taken)

    return max(drafts, key=merit)


def best_occasion(drafts: Sequence[Draft], shown: str, odds: Sequence[Sequence[float]]) -> Draft:
    """A wrong occasion spoils every sentence. `odds` has, for some of the photos, the log-odds of each draft."""

    def merit(i: int) -> tuple[bool, float]:
        seen = fmean([photo[i] for photo in odds] or [0])
        invented = invention(drafts[i].text, shown)
        return drafts[i].finished, drafts[i].score + _SEEN * min(seen, _SURE) - _INVENTION * invented

    return drafts[max(range(len(drafts)), key=merit)]


def _merit(draft: Draft, critic: Critic, fit: float = 0.0) -> tuple[bool, int, bool, float]:
    text = draft.text
    merit = draft.score - critic.cost(text) / _TOKENS + fit
    return draft.finished, -len(critic.rules.faults(text)), critic.accepts(text), merit
