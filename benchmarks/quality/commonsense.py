"""Score the commonsense model's first answer beside COMET-BART's, against what people answered."""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sacrebleu import BLEU

from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import EMBEDDER, LANGUAGE
from vistdesk.inference.models.embedder import SentenceEmbedder
from vistdesk.inference.models.language import load_language
from vistdesk.inference.runtime.decoding import Decoder, Request, together
from vistdesk.inference.runtime.devices import pick_device, pick_kernel
from vistdesk.method.write.prompts import commonsense_prompt

_BATCH = 48


def _event(head: str) -> str:
    text = re.sub(r"Person[YZ]", "a friend", head.replace("PersonX's", "their").replace("PersonX", "Someone", 1))
    return re.sub(r" (n't|'s)", r"\1", text.replace("PersonX", "them").replace("___", "something")) + "."


def _answers(tails: Sequence[str]) -> list[str]:
    """Worded alike, and without the "none" that ATOMIC allows and our model never gives."""
    evened = (re.sub(r"^(person ?x |he |she )?(to )?", "", " ".join(t.lower().split()).rstrip(".")) for t in tails)
    return [tail for tail in evened if tail not in ("", "none")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("generations", type=Path, help="JSON Lines with head, relation, tails, greedy and generations")
    rows: list[Any] = [json.loads(line) for line in parser.parse_args().generations.read_bytes().splitlines()]
    rows = [row for row in rows if _answers(row["tails"])]
    device, folders = pick_device("auto"), downloads.fetch([LANGUAGE, EMBEDDER], lambda progress: None)
    language = load_language(folders[LANGUAGE], pick_kernel(device))
    decoder = Decoder(language.model, language.tokenizer, detour=True)
    requests = [Request(commonsense_prompt(_event(row["head"]), row["relation"]), 10) for row in rows]
    batches = (
        together(language.model, [decoder.complete(requests[i : i + _BATCH])])[0]
        for i in range(0, len(requests), _BATCH)
    )
    systems = {
        "vistdesk": [[*_answers([draft.text]), ""][0] for batch in batches for (draft,) in batch],
        "COMET-BART": [[*_answers([row["greedy"], *row["generations"]]), ""][0] for row in rows],
    }
    people = [_answers(row["tails"]) for row in rows]
    texts = list({text for answers in (*people, *systems.values()) for text in answers})
    vectors = dict(zip(texts, SentenceEmbedder(folders[EMBEDDER], device).embed(texts), strict=True))
    plain = [i for i, row in enumerate(rows) if not re.search("___|Person[YZ]", row["head"])]
    print("| Heads | Model | BLEU-1 | BLEU-2 | Cosine with the nearest answer |\n|---|---|---|---|---|")
    for name, part in (("All", range(len(rows))), ("One person, no blank", plain)):
        most = max(len(people[i]) for i in part)
        references = [[people[i][k % len(people[i])] for i in part] for k in range(most)]
        for system, answers in systems.items():
            bleu = [BLEU(max_ngram_order=n).corpus_score([answers[i] for i in part], references).score for n in (1, 2)]
            nearest = sum(max(vectors[answers[i]] @ vectors[tail] for tail in people[i]) for i in part) / len(part)
            print(f"| {name} ({len(part):,}) | {system} | {bleu[0]:.1f} | {bleu[1]:.1f} | {nearest:.2f} |")


if __name__ == "__main__":
    main()
