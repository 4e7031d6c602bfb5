import numpy as np
import pytest
from PIL import Image

from vistdesk.album.pick.meaning import UPRIGHT, read_turns
from vistdesk.system.progress import unreported


class SkyWatcher:
    """Finds a picture askew by as much as its lower half is brighter than its upper."""

    def embed_photos(self, pictures):
        halves = [np.array_split(np.asarray(picture.convert("L")) / 255, 2) for picture in pictures]
        return np.array([[lower.mean() - upper.mean()] for upper, lower in halves])

    def embed_texts(self, texts):
        return np.array([[0.0 if text in UPRIGHT else 0.1] for text in texts])


@pytest.mark.parametrize(
    ("sky", "degrees", "turns"), [("white", 0, 0), ("white", 90, 1), ("white", -90, 3), ("grey", 90, 0)]
)
def test_only_a_clearly_sideways_photo_is_turned(tmp_path, sky, degrees, turns):
    picture = Image.new("RGB", (80, 60), (120, 120, 120))
    picture.paste(sky, (0, 0, 80, 30))
    picture.rotate(degrees, expand=True).save(tmp_path / "a.png")
    assert read_turns({4: tmp_path / "a.png", 5: tmp_path / "gone.png"}, SkyWatcher(), unreported) == {4: turns, 5: 0}
