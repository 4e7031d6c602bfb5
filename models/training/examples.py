"""Choose the corpus stories that a writer without our adapter is shown: one for each voice and tone.

python -m models.training.examples
"""

from itertools import product
from typing import get_args

import msgspec

from models.training.corpus import MODELS, STRICT, CorpusStory, read_corpus
from vistdesk.method.write.instructions import Example
from vistdesk.method.write.prompts import Beat, Brief, position_of
from vistdesk.story.value import Tone, Voice


def example_of(story: CorpusStory) -> Example:
    brief = Brief(tuple(photo.caption for photo in story.photos), story.occasion, story.voice, story.tone)
    told = [
        (Beat(position_of(i, len(story.photos)), photo.caption, photo.before, photo.after, photo.time), photo.sentence)
        for i, photo in enumerate(story.photos)
    ]
    return Example(brief, told, [(bridge.idea, bridge.sentence) for bridge in story.bridges], story.title)


def main() -> None:
    # Without names or notes, which a small model would carry over into the user's story.
    plain = [
        story
        for story in read_corpus(STRICT)
        if len(story.photos) == 5
        and not (story.people or story.place or story.occasion_typed or any(photo.note for photo in story.photos))
    ]
    chosen: list[CorpusStory] = []
    for manner in product(get_args(Voice), get_args(Tone)):
        taken = {story.occasion for story in chosen}
        chosen.append(next(s for s in plain if (s.voice, s.tone) == manner and s.occasion not in taken))
    (MODELS / "writer" / "examples.json").write_bytes(msgspec.json.encode([*map(example_of, chosen)]) + b"\n")


if __name__ == "__main__":
    main()
