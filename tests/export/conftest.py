import pytest

from vistdesk.export.film import frames


@pytest.fixture
def small_film(monkeypatch):
    """A tenth of the size a side, which is quick to encode."""
    for shape, (width, height) in frames.SIZES.items():
        monkeypatch.setitem(frames.SIZES, shape, (width // 10, height // 10))
