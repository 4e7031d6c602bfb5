"""Pin ideas that the path had passed by, and print the sentences that follow.

python -m benchmarks.steering [--stories N]

It reads the library's stories and changes none. The count goes by shared words, as the choice of drafts does,
so read the sentences too.
"""

import argparse
import random

from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_models
from vistdesk.library.store import Library
from vistdesk.method import pipeline
from vistdesk.story import edits
from vistdesk.story.value import Idea
from vistdesk.text.words import expresses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=25)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    library, rng = Library(), random.Random(args.seed)
    models = load_models(Lineup(), lambda progress: None)
    found = []
    for story_id in library.find()[: args.stories]:
        story = library.get(story_id)
        graph = story.chapters[0].graph
        node = rng.choice(
            [node for node in graph.nodes if node.id not in graph.path and node.kind in ("before", "after")]
        )
        idea = Idea("before" if node.kind == "before" else "after", node.text)
        steps = pipeline.update(edits.pinned(story, node.photo, idea), models, library.copies)
        steered, seconds = pipeline.run(steps, lambda progress: None)
        sentence = steered.moment(node.photo).sentence.text
        found.append(expresses(idea.text, sentence))
        print(f"{'+' if found[-1] else '-'} {seconds['write']:4.1f} s  {idea.text}: {sentence}", flush=True)
    print(f"the sentence has the idea's words: {sum(found)} of {len(found)}")


if __name__ == "__main__":
    main()
