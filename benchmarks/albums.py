"""Summarise the graphs and stories that `vistdesk tell --each` printed.

vistdesk tell --each --no-save ALBUM... | python -m benchmarks.albums
"""

import json
import sys
from statistics import fmean, median


def main() -> None:
    stories = [json.loads(line) for line in sys.stdin.buffer]
    nodes = [sum(node["kind"] in ("before", "after") for node in story["graph"]["nodes"]) for story in stories]
    themes = [len(photo["themes"]) for story in stories for photo in story["photos"]]
    sentences = [s["text"] for story in stories for s in story["sentences"] if s["kind"] == "photo"]
    bridges = [bridge["text"] for story in stories for bridge in story["bridges"]]
    print(f"stories: {len(stories)}")
    print(f"before and after nodes: median {median(nodes)}, {min(nodes)} to {max(nodes)}")
    print(f"themes for a photo: median {median(themes)}, {min(themes)} to {max(themes)}")
    for name, texts in (("photo's sentence", sentences), ("bridge", bridges)):
        print(f"words in a {name}: mean {fmean(len(text.split()) for text in texts):.1f}")


if __name__ == "__main__":
    main()
