"""No export cuts a face, even one that the detectors miss."""

from typing import get_args

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.export.layout.test_pages import kit_of
from vistdesk.album.photo import Photo
from vistdesk.export.document import Document, Part, Passage
from vistdesk.export.film.frames import SIZES, Camera
from vistdesk.export.film.timeline import DISSOLVE, timeline_of
from vistdesk.export.job import Paper
from vistdesk.export.layout import chat
from vistdesk.export.layout.book import book_pages
from vistdesk.export.layout.collage import collage
from vistdesk.export.layout.crops import crop, subject_of
from vistdesk.export.pictures import Picture

CORNERS = [(0.01, 0.01), (0.93, 0.01), (0.01, 0.93), (0.93, 0.93)]


def heads_in(copies, name, size, places, wall=(40, 90, 160), skin=(230, 170, 130)):
    """Heads with no features, so that no detector finds them."""
    image = Image.new("RGB", size, wall)
    boxes = [(x, y, x + 0.06, y + 0.06) for x, y in places]
    for box in boxes:
        ImageDraw.Draw(image).ellipse(np.multiply(box, 2 * size).tolist(), skin)
    image.save(copies / f"{name}.jpg", quality=95)
    picture = Picture(Photo(name, "", *size), copies, name)
    assert subject_of(picture).faces == ()
    return picture, boxes


def story_of(pictures, **choices):
    passages = tuple(Passage(each, (), ("We went on.",), **choices) for each in pictures)
    return Document("A Day", "", (Part("", "", passages),)), kit_of({each.name: subject_of(each) for each in pictures})


@pytest.mark.parametrize("full_page", [False, True])
def test_no_page_cuts_a_face_that_the_detectors_miss(copies, full_page):
    sizes = [(300, 200), (200, 300), (240, 240), (400, 60), (320, 240), (240, 320), (320, 180)] * 2
    made = dict(
        heads_in(copies, str(i), size, CORNERS[i % 4 :] if i % 3 else [(0.02, 0.5)]) for i, size in enumerate(sizes)
    )
    document, kit = story_of(list(made), full_page=full_page)
    pages = [page for paper in get_args(Paper) for page in book_pages(document, kit, paper)]
    pages += [*chat.cards(document, kit), *chat.strips(document, kit), *collage(document, kit)]
    pages += collage(*story_of(list(made)[:5]))
    frames = [frame for page in pages for frame in page.frames]
    assert all(frame.rect.holds(frame.where(head)) for frame in frames for head in made[frame.picture])
    assert any(frame.loss > 0.1 for frame in frames)


@pytest.mark.parametrize(
    ("wall", "skin"), [((6, 6, 6), (18, 12, 10)), ((20, 20, 200), (30, 30, 230)), ((200,) * 3, (180,) * 3)]
)
def test_a_dim_or_colourless_head_is_kept_and_the_wall_beside_it_is_not(copies, wall, skin):
    picture, [head] = heads_in(copies, "a", (600, 300), [(0.93, 0.5)], wall, skin)
    left, _, right, _ = crop(2, 1.4, subject_of(picture))
    assert 0.25 < left < head[0] < head[2] <= right


@pytest.mark.parametrize("shape", SIZES)
@pytest.mark.parametrize("places", [CORNERS, [(0.1, 0.3), (0.84, 0.3)]])
def test_the_film_drifts_past_no_face(copies, shape, places):
    picture, _ = heads_in(copies, "a", (480, 320), places)
    document, kit = story_of([picture])
    timeline = timeline_of(document, picture, {})
    timeline.cues.clear()
    camera = Camera(timeline, kit, (SIZES[shape][0] // 4, SIZES[shape][1] // 4))
    shot = timeline.shots[-1]
    for second in np.linspace(shot.start + DISSOLVE, shot.end - 0.5, 4):
        pixels = camera.frame(second).astype(int)
        skin = (pixels[..., 0] > 0.85 * pixels[..., 0].max()).astype(np.uint8)
        assert cv2.connectedComponents(skin)[0] - 1 == len(places)
        assert not any(edge.any() for edge in (skin[0], skin[-1], skin[:, 0], skin[:, -1]))
