import pytest
import torch
from huggingface_hub import constants

from vistdesk.inference.runtime import prepared, rounding


@pytest.fixture(autouse=True)
def assets(monkeypatch, home):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(home))
    monkeypatch.setattr(prepared, "_ROOM_TO_LEAVE", 0)


@pytest.mark.parametrize("damage", [lambda content: b"", lambda content: content[:-1], lambda content: content[::-1]])
def test_a_matrix_is_made_once_and_again_if_its_file_is_damaged(damage):
    made, file = rounding.rounded(torch.arange(12.0).view(3, 4)), prepared.folder_for("model", "a") / "matrix"
    prepared.kept(file, lambda: made)
    file.write_bytes(damage(file.read_bytes()))
    assert prepared.kept(file, lambda: made)[0] is made[0]
    torch.testing.assert_close(prepared.kept(file, pytest.fail), made)


def test_another_revision_takes_the_place_of_the_first(home):
    for model, revision in ("ma", "na", "mb"):
        prepared.kept(prepared.folder_for(model, revision) / revision, lambda: rounding.rounded(torch.ones(1, 1)))
    assert sorted((file.parts[-3], file.name) for file in home.glob("*/*/*/*")) == [("m", "b"), ("n", "a")]


def test_it_leaves_the_last_of_a_disk_alone(monkeypatch, home):
    monkeypatch.setattr(prepared, "_ROOM_TO_LEAVE", 10**18)
    assert prepared.kept(home / "matrix", lambda: rounding.rounded(torch.ones(1, 1)))[0] == 127
    assert not (home / "matrix").exists()
