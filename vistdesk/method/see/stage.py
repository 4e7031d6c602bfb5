"""See each photo twice, with the image-text model and the captioner, and keep what holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vistdesk.album.photo import Photo
from vistdesk.method.protocols import Models, Sight
from vistdesk.method.see import captions, occasions
from vistdesk.method.see.themes import Themes
from vistdesk.method.steps import Steps, batches, fingerprint, picture_of
from vistdesk.story.value import Chapter, Moment, Story, Text
from vistdesk.system.progress import Progress
from vistdesk.text.meaning import Vectors

_AT_ONCE = 5
_VECTORS_KEPT = 2000


@dataclass(frozen=True)
class Reading:
    caption: str
    themes: tuple[str, ...]
    tags: tuple[str, ...]
    details: tuple[str, ...]


def caption_basis(moment: Moment) -> str:
    return fingerprint(moment.photo.id, moment.photo.turns)


def occasion_basis(chapter: Chapter) -> str:
    return fingerprint(sorted((moment.photo.id, moment.caption.edited or "") for moment in chapter.moments))


def see(story: Story, models: Models, copies: Path) -> Steps:
    seed, done = story.settings.seed, 0
    stale = {moment.photo.id for moment in story.moments if _is_unseen(moment, models, seed)}
    for c, chapter in enumerate(story.chapters):
        outdated = any(_is_outdated(moment.caption, models, seed) for moment in chapter.moments)
        if chapter.occasion.is_stale(occasion_basis(chapter)) or (outdated and not chapter.occasion.is_fixed):
            yield Progress("see", done, len(stale), story) if stale else Progress("see", story=story)
            chapter = _with_occasion(chapter, models, copies)
            story = story.with_chapter(c, chapter)
        for batch in batches([moment for moment in chapter.moments if moment.photo.id in stale], _AT_ONCE):
            yield Progress("see", done, len(stale), story)
            occasion = story.settings.occasion or chapter.occasion.text
            readings = read([moment.photo for moment in batch], chapter, occasion, models, copies)
            for moment, reading in zip(batch, readings, strict=True):
                caption = Text(reading.caption, basis=caption_basis(moment), draw=seed, by=models.seers)
                story = story.with_moment(
                    replace(moment, caption=caption, themes=reading.themes, tags=reading.tags, details=reading.details)
                )
            done += len(batch)
    for moment in story.moments:
        if moment.caption.draw != seed:
            story = story.with_moment(replace(moment, caption=replace(moment.caption, draw=seed)))
    return story


def read(photos: Sequence[Photo], chapter: Chapter, occasion: str, models: Models, copies: Path) -> list[Reading]:
    """The chapter's photos bear witness for these."""
    witnesses = [moment.photo for moment in _seen(chapter)]
    album = vectors_of(witnesses, models, copies) if witnesses else np.empty((0, 0), np.float32)
    sights = models.captioner.see([picture_of(photo, copies) for photo in photos], occasion)
    return [
        _reading(sight, vector, album[[other.id != photo.id for other in witnesses]], models)
        for photo, sight, vector in zip(photos, sights, vectors_of(photos, models, copies), strict=True)
    ]


def vectors_of(photos: Sequence[Photo], models: Models, copies: Path) -> Vectors:
    """Each display copy is decoded for this once, and only a few are held at a time."""
    known, keys = models.photo_vectors, [(copies / photo.copy, photo.turns) for photo in photos]
    if len(known) > _VECTORS_KEPT:
        known.clear()
    new = {key: photo for key, photo in zip(keys, photos, strict=True) if key not in known}
    for batch in batches(list(new), _AT_ONCE):
        known.update(
            zip(batch, models.image_text.embed_photos([picture_of(new[k], copies) for k in batch]), strict=True)
        )
    return np.stack([known[key] for key in keys])


def _is_unseen(moment: Moment, models: Models, seed: int) -> bool:
    return _is_outdated(moment.caption, models, seed) or moment.caption.is_stale(caption_basis(moment))


def _is_outdated(caption: Text, models: Models, seed: int) -> bool:
    """Another captioner looks again only for Another Story, so that choosing it rewrites no stored story."""
    return caption.by != models.seers and caption.draw != seed and not caption.is_fixed


def _seen(chapter: Chapter) -> list[Moment]:
    """The user knows the others better, and they may be mere caption cards."""
    return [moment for moment in chapter.moments if moment.caption.edited is None]


def _with_occasion(chapter: Chapter, models: Models, copies: Path) -> Chapter:
    if 2 * len(seen := _seen(chapter)) >= len(chapter.moments):
        guess = occasions.from_photos(vectors_of([moment.photo for moment in seen], models, copies), models.lexicon)
    else:
        typed = [moment.caption.edited for moment in chapter.moments if moment.caption.edited]
        guess = occasions.from_captions(typed, models.lexicon, models.embedder)
    occasion = Text(guess.occasion, basis=occasion_basis(chapter), others=guess.others)
    return replace(chapter, occasion=occasion, solemn=guess.solemn)


def _reading(sight: Sight, vector: Vectors, others: Vectors, models: Models) -> Reading:
    themes, said = Themes(vector, models.lexicon), " ".join([*sight.captions, sight.contents])
    checked = [captions.confirmed_part(caption, themes.beliefs(caption)) for caption in sight.captions]
    rivals = list(dict.fromkeys(each for each in checked if len(each.split()) >= captions.SHORTEST)) or checked[:1]
    caption = rivals[int(np.argmax(models.image_text.embed_texts(rivals) @ vector)) if len(rivals) > 1 else 0]
    tags = themes.tags(said, others)
    return Reading(caption, themes.first, tags, themes.details(said, [caption, *tags]))
