"""Write with the trained model, sentence by sentence. The critic checks its drafts, and the ranker chooses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from PIL.Image import Image

from vistdesk.method.write import prompts
from vistdesk.method.write.critic import Critic, idleness
from vistdesk.method.write.prompts import Beat, Brief, Draft, Matter, Request, Told
from vistdesk.method.write.stand_ins import StandIns
from vistdesk.method.write.tasks import Line, Want
from vistdesk.text.meaning import Embedder, cosines

DRAFTS = 10
_BRIDGE_DRAFTS, _TITLE_DRAFTS = 6, 4
_TEMPERATURE = 0.8
_TRIES = 3
_LIKELIHOOD = 0.45
"""What a nat of a draft's mean log-probability counts, in the ranker's grades."""
_UNTOLD = 2.0
"""The same, of leaving out all that the owner said."""
_TOKENS = 28
"""The most in a sentence. What the owner asks for comes on top."""
_USUAL_TOKENS = 16
"""The critic's cost is spread over them, to be set against a mean log-probability."""
_SAME_MEANING = 0.45
"""The cosine from which a sentence tells a banned idea in other words."""


class Completer(Protocol):
    def forget(self) -> None: ...

    def complete(self, requests: Sequence[Request], seed: int = 0) -> list[list[Draft]]:
        """The answers to each request, all decoded together."""


class SmallWriter:
    def __init__(self, model: Completer, embedder: Embedder, ranker: Callable[[Draft], float]) -> None:
        self.model, self._embedder, self._ranker = model, embedder, ranker

    def forget(self) -> None:
        self.model.forget()

    def ideas(self, brief: Brief, numbers: Sequence[int]) -> Sequence[tuple[Sequence[str], Sequence[str]]]:
        requests = [Request(prompts.ideas_prompt(brief, number), 36, cost=idleness) for number in numbers]
        answers = self.model.complete(requests)
        return [prompts.ideas_in(d.text if d.finished else d.text.rpartition(",")[0]) for (d,) in answers]

    def sentences(
        self, brief: Brief, lines: Sequence[Line], pictures: Callable[[], Sequence[Image]]
    ) -> Iterator[Sequence[Draft]]:
        told: list[tuple[Beat, str]] = []
        for i, line in enumerate(lines):
            beat, text = line.beat, line.text
            if line.want:
                others = [sentence for _, sentence in told] + [later.text for later in lines[i:] if not later.want]
                named = ", ".join(filter(None, [beat.place, beat.sight, beat.people, beat.company]))
                critic = Critic(brief, line.want, others, [beat.note, *beat.pinned], named, beat.ideas)
                room = len(" ".join([named, beat.note, *beat.pinned]).strip()) // 3
                # An idea may be silly, so some drafts are written without the path, and the ranker decides.
                ways = [prompts.sentence_prompt(brief, told, each) for each in (beat, replace(beat, ideas=()))]
                asked = list(dict.fromkeys(ways)), room, critic, line.want
                (drafts,) = self._drafts([asked], StandIns(brief, [each.beat for each in lines]), DRAFTS)
                text = drafts[0].text
                yield drafts
            told.append((beat, text))

    def bridges(
        self, brief: Brief, told: Told, gaps: Sequence[tuple[Matter, Want]], others: Sequence[str]
    ) -> Sequence[Sequence[Draft]]:
        said, asked = [*(sentence for _, sentence in told), *others], []
        for matter, want in gaps:
            must = [matter.text] if matter.kind in ("about", "idea") else []
            want = replace(want, seen=f"{want.seen} {matter.text}")
            critic = Critic(brief, want, said, must, matter.text if matter.kind == "sight" else "", closes=False)
            room = len(matter.text) // 3 if matter.kind == "about" else 0
            asked.append(([prompts.bridge_prompt(brief, told, matter)], room, critic, want))
        typed = [matter.text for matter, _ in gaps]
        return self._drafts(asked, StandIns(brief, [beat for beat, _ in told], typed), _BRIDGE_DRAFTS)

    def titles(self, brief: Brief, told: Told, seed: int) -> Sequence[Draft]:
        request = Request(prompts.title_prompt(brief, told), 12, _TITLE_DRAFTS)
        return self._complete([request], StandIns(brief, [beat for beat, _ in told]), seed)[0]

    def _drafts(
        self, asked: Sequence[tuple[Sequence[str], int, Critic, Want]], names: StandIns, count: int
    ) -> list[list[Draft]]:
        """Where even the best has a fault, more are drawn."""
        found: list[list[Draft]] = [[] for _ in asked]
        todo = list(range(len(asked)))
        for attempt in range(_TRIES):
            requests = [
                Request(prompt, _TOKENS + room, count // len(ways), critic.cost, _TEMPERATURE, read=True)
                for ways, room, critic, _ in (asked[i] for i in todo)
                for prompt in ways
            ]
            requests[0] = replace(requests[0], hear=asked[todo[0]][3].hear)
            answers, faulty = iter(self._complete(requests, names, asked[todo[0]][3].seed + attempt)), []
            for i in todo:
                drafts = [draft for _ in asked[i][0] for draft in next(answers)]
                flaws = {draft: self._flaws(draft, *asked[i][2:]) for draft in [*found[i], *drafts]}
                found[i] = sorted(flaws, key=flaws.__getitem__)
                found[i] = [draft for draft in found[i] if flaws[draft][0] == flaws[found[i][0]][0]]
                faulty += [i] if flaws[found[i][0]][0] else []
            if not (todo := faulty):
                break
        return found

    def _flaws(self, draft: Draft, critic: Critic, want: Want) -> tuple[int, float]:
        banned = cosines(self._embedder, [(draft.text, idea) for idea in want.banned])
        faults = len(critic.faults(draft.text)) + 2 * (not draft.finished) + sum(c > _SAME_MEANING for c in banned)
        faults += 3 * len(critic.slips(draft.text))  # saying what is wrong is worse than leaving something out
        price = _LIKELIHOOD * (critic.cost(draft.text) / _USUAL_TOKENS - draft.score)
        return faults, price + _UNTOLD * critic.untold(draft.text) - self._ranker(draft)

    def _complete(self, requests: Sequence[Request], names: StandIns, seed: int) -> list[list[Draft]]:
        answers = self.model.complete([names.put_in(request) for request in requests], seed)
        return [[replace(draft, text=names.taken_out(draft.text)) for draft in drafts] for drafts in answers]
