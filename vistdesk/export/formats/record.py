"""A story as the JSON of the command-line contract."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from vistdesk.album.photo import Photo
from vistdesk.export import privacy
from vistdesk.export.job import Job
from vistdesk.export.output import Output
from vistdesk.story import stretch
from vistdesk.story.value import Story


def write(job: Job, output: Output) -> None:
    record = story_record(privacy.story_to_send(job), job.story_id)
    output.put(job.target, (json.dumps(record, ensure_ascii=False) + "\n").encode())
    output.cautions += privacy.caution(job)


def photo_record(photo: Photo, companions: Sequence[Photo] = ()) -> dict[str, Any]:
    return {
        "path": photo.path or None,
        "width": photo.width,
        "height": photo.height,
        "taken": photo.iso_date or None,
        "position": list(photo.position) if photo.position else None,
        "place": photo.place,
    } | ({"companions": [photo_record(companion) for companion in companions]} if companions else {})


def story_record(story: Story, story_id: int | None) -> dict[str, Any]:
    shortest, longest = stretch.length_range(story)
    index = {moment.photo.id: i for i, moment in enumerate(story.moments)}
    ranked = stretch.ranked_bridges(story)
    graphs = [chapter.graph for chapter in story.chapters]
    settings = asdict(story.settings) | {"weights": story.weights}
    return {
        "id": story_id,
        "title": story.title.text,
        "length": stretch.current_length(story),
        "min_length": shortest,
        "max_length": longest,
        "recommended_length": stretch.recommended_length(story),
        "sentences": [asdict(sentence) for sentence in stretch.sentences(story)],
        "occasion": story.settings.occasion or story.chapters[0].occasion.text,
        "chapters": [
            {
                "heading": chapter.heading.text if len(story.chapters) > 1 else "",
                "photos": [index[photo.id] for photo in chapter.photos],
            }
            for chapter in story.chapters
        ],
        "bridges": [
            {
                "photo": i,
                "idea": moment.bridge.idea,
                "text": moment.bridge.sentence.text,
                "score": moment.bridge.score,
                "rivals": [asdict(rival) for rival in moment.bridge.rivals],
                "shown_from": shortest + ranked.index(i) + 1,
            }
            for i, moment in enumerate(story.moments)
            if moment.bridge and i in ranked
        ],
        "photos": [
            photo_record(m.photo, m.companions)
            | {"caption": m.caption.text, "themes": list(m.shown_themes), "note": m.note}
            for m in story.moments
        ],
        "graph": {
            "nodes": [asdict(node) | {"photo": index[node.photo]} for graph in graphs for node in graph.nodes],
            "edges": [asdict(edge) for graph in graphs for edge in graph.edges],
            "path": [node for graph in graphs for node in graph.path],
        },
        "skipped": [asdict(skipped) for skipped in story.skipped],
        "seed": settings.pop("seed"),
        "settings": settings,
        "models": dict(story.models),
    }
