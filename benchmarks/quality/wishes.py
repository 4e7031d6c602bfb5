"""Tell VIST sequences with every wish set at once, and have a judge say whether each was honoured.

The first run writes WORK/wishes/sheet.txt. Once a judge has put verdicts.json beside it, a second gives the figures.
"""

import argparse
import json
import random
from functools import partial
from itertools import cycle, product
from pathlib import Path
from statistics import fmean
from typing import get_args

from benchmarks.quality.running import each, text_of, told
from benchmarks.quality.sources import Captioned, read_sequences
from vistdesk.app.begin import StoryOptions, begin_from_captions
from vistdesk.story import edits
from vistdesk.story.value import Settings, Story, Tone, Voice

_PEOPLE = [
    *("my sister Maya", "Tom and the kids", "our friend Kwabena", "Anil, Rosa and Kim", "Uncle Bartholomew"),
    *("Grandma Zoë", "Oğuz and Leïla", "小明", "Наташа and Дима", "प्रिया", "سارة", "민준"),
]
_PLACES = "Leeds|São Tomé|冰島|Θεσσαλονίκη|New South Wales|เชียงใหม่|Ouagadougou|Łódź|ירושלים|St. Ives".split("|")
_OCCASIONS = [
    *("Dad's birthday weekend", "our tenth anniversary", "a family reunion", "the summer holidays"),
    *("Inès's first visit", "the office outing", "Day off"),
]
_NOTES = [
    *("the highlight of the day", "we almost missed this", "first time in ten years", "Jonas found this spot"),
    *("it was freezing", "right after lunch", "worth the long wait", "Åsa's favourite moment"),
]
_JUDGE = """For each story below, say which voice tells it (we, I, or they for the third person) and which tone it has:
warm (affectionate), plain (a diary of facts) or playful (joking). Then say whether it honours each of the four things
that its owner typed: the names are there, spelled as typed, and the occasion and the note come across in a sentence
that makes sense. Open no other file, and write verdicts.json in this folder:
{"1": {"voice": "we", "tone": "warm", "people": true, "place": true, "occasion": false, "note": true}}
"""


def _tell(work: Path, trial: tuple[Captioned, tuple[Voice, Tone]]) -> Story:
    sequence, (voice, tone) = trial
    rng = random.Random(sequence.name)
    settings = Settings(voice, tone, rng.choice(_PEOPLE), rng.choice(_PLACES), rng.choice(_OCCASIONS))
    draft = begin_from_captions(
        {f"caption {i}": c for i, c in enumerate(sequence.captions)}, work, StoryOptions(settings, "Untitled")
    )
    draft = edits.with_note(draft, rng.choice(draft.moments).photo.id, rng.choice(_NOTES))
    return told(draft, work, f"wishes-{sequence.name}", "bridge")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--count", type=int, default=45)
    args = parser.parse_args()
    folder = args.work / "wishes"
    folder.mkdir(parents=True, exist_ok=True)
    sequences = read_sequences(args.text)[-args.count :]
    trials = list(zip(sequences, cycle(product(get_args(Voice), get_args(Tone)))))
    random.Random(0).shuffle(trials)
    stories = dict(enumerate(each(partial(_tell, args.work), trials), 1))
    entries = [
        f"{n}. people: {s.settings.people} | place: {s.settings.place} | occasion: {s.settings.occasion} | "
        f"note: {''.join(moment.note for moment in s.moments)}\n{text_of(s, 5)}\n"
        for n, s in stories.items()
    ]
    (folder / "sheet.txt").write_text("\n".join([_JUDGE, *entries]), encoding="utf-8")
    if (folder / "verdicts.json").exists():
        verdicts = json.loads((folder / "verdicts.json").read_bytes())
        for wish in ("voice", "tone", "people", "place", "occasion", "note"):
            kept = [
                verdicts[str(n)][wish] == (getattr(story.settings, wish) if wish in ("voice", "tone") else True)
                for n, story in stories.items()
            ]
            print(f"{wish}: {sum(kept)} of {len(kept)}, {fmean(kept):.0%}")


if __name__ == "__main__":
    main()
