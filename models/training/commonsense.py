"""Train the commonsense model on ATOMIC and the corpus: `python -m models.training.commonsense ATOMIC`."""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from models.training.atomic import Fact, read_atomic
from models.training.corpus import CORPUS, MODELS, CorpusPhoto, read_corpus
from models.training.lora import Recipe, train
from models.training.packing import Lesson
from vistdesk.method.write.prompts import Relation, commonsense_prompt

RECIPE = Recipe("commonsense", rank=4, learning_rate=1e-3)
SCENES_A_PASS = 8
PASSES_A_STEP = 2


def atomic_scenes(facts: Sequence[Fact], split: str) -> list[list[Lesson]]:
    scenes = defaultdict(list)
    for fact in facts:
        if fact.split == split:
            scenes[fact.event].append(Lesson("atomic", commonsense_prompt(fact.event, fact.relation), fact.phrase))
    return [scene for scene in scenes.values() if len(scene) >= 5]


def caption_scene(photo: CorpusPhoto, verbs: Counter[tuple[str, str]], rng: random.Random) -> list[Lesson]:
    """The corpus does not tell needs from intents, so draw one as often as ATOMIC gives the phrase's verb to it."""
    options: list[Relation] = ["xNeed", "xIntent"]
    before = rng.choices(options, [1 + verbs[relation, _verb(photo.before)] for relation in options])[0]
    after: Relation = "xWant" if photo.after.startswith("to ") else "xEffect"
    lessons = {
        "before": Lesson("captions", commonsense_prompt(photo.caption, before), photo.before),
        "after": Lesson("captions", commonsense_prompt(photo.caption, after), photo.after),
    }
    # One corpus phrase in five is off on purpose. Those that a sentence expresses are sound, so they count twice.
    return [*lessons.values(), *(lessons[side] for side in photo.expresses)]


def _verb(phrase: str) -> str:
    return phrase.removeprefix("to ").split()[0]


def _passes(scenes: Sequence[list[Lesson]]) -> list[list[Lesson]]:
    return [
        [lesson for scene in scenes[i : i + SCENES_A_PASS] for lesson in scene]
        for i in range(0, len(scenes), SCENES_A_PASS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("atomic", type=Path, help="gzipped TSV with the columns head, relation, tail and split")
    parser.add_argument("--corpus", type=Path, nargs="+", default=CORPUS)
    parser.add_argument("--events", type=int, default=2000, help="how many ATOMIC events to train on")
    parser.add_argument("--out", type=Path, default=MODELS / RECIPE.name)
    args = parser.parse_args()
    rng = random.Random(0)
    facts = read_atomic(args.atomic)
    verbs: Counter[tuple[str, str]] = Counter((f.relation, _verb(f.phrase)) for f in facts if f.split == "train")
    scenes = rng.sample(atomic_scenes(facts, "train"), args.events)
    held_out = rng.sample(atomic_scenes(facts, "dev"), 80)
    for story in read_corpus(args.corpus):
        (held_out if story.held_out else scenes).extend(caption_scene(p, verbs, rng) for p in story.photos)
    rng.shuffle(scenes)
    passes = _passes(scenes)
    steps = [passes[i : i + PASSES_A_STEP] for i in range(0, len(passes), PASSES_A_STEP)]
    train(RECIPE, steps, _passes(held_out), args.out)


if __name__ == "__main__":
    main()
