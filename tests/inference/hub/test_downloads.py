"""Downloads, from a stand-in for the hub on the loopback address."""

import os
import re
from types import SimpleNamespace

import pytest
from huggingface_hub import close_session, constants

from tests.inference.hub.stand_in import COMMIT, FILES, MODEL
from vistdesk.cli.output import progress_bar
from vistdesk.inference.hub import cache, downloads, offline
from vistdesk.inference.hub.catalog import BASE_MODELS
from vistdesk.inference.hub.notice import download_notice
from vistdesk.system import hardware
from vistdesk.system.errors import VistdeskError


def test_a_model_is_fetched_once_with_progress(hub):
    reports = []
    folder = downloads.fetch([MODEL], reports.append)[MODEL]
    assert folder.name == COMMIT
    assert {name: (folder / name).read_bytes() for name in FILES} == FILES
    assert [(reports[i].done, reports[i].total) for i in (0, -1)] == [(0, 3), (3, 3)]
    hub.requests = 0
    assert downloads.fetch([MODEL], pytest.fail) == {MODEL: folder}
    assert hub.requests == 0


def test_half_a_model_is_not_taken_for_one(hub):
    del hub.files["model.safetensors"]
    with pytest.raises(VistdeskError, match="some/model could not be downloaded"):
        downloads.fetch([MODEL], lambda progress: None)
    assert cache.find(MODEL) is None
    hub.files |= FILES
    assert downloads.fetch([MODEL], lambda progress: None) == {MODEL: cache.find(MODEL)}


@pytest.mark.parametrize("damaged", [False, True])
def test_an_interrupted_download_resumes_and_is_checked(hub, monkeypatch, damaged):
    def cancel(progress):
        if progress.done == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 500_000)
    with pytest.raises(KeyboardInterrupt):
        downloads.fetch([MODEL], cancel)
    assert cache.find(MODEL) is None
    if damaged:
        next(cache.cache_folder().rglob("*.part")).write_bytes(bytes(1_500_000))
    hub.starts, reports = [], []
    folder = downloads.fetch([MODEL], reports.append)[MODEL]
    assert hub.starts == (["bytes=1500000-", None] if damaged else ["bytes=1500000-"])
    assert (folder / "model.safetensors").read_bytes() == FILES["model.safetensors"]
    assert reports[-1].done == 3


def test_models_are_carried_to_a_computer_that_is_offline(hub, home, monkeypatch):
    offline.pack([MODEL], home / "stick", lambda progress: None)
    assert not [path for path in (home / "stick").rglob("*") if path.is_symlink()]
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "other"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    weights = home / "stick" / MODEL.repo / "model.safetensors"
    weights.write_bytes(b"cut short")
    with pytest.raises(VistdeskError, match="safetensors was damaged"):
        offline.unpack([MODEL], home / "stick")
    assert cache.find(MODEL) is None
    weights.write_bytes(FILES["model.safetensors"])
    offline.unpack([MODEL], home / "stick")
    folder = downloads.fetch([MODEL], pytest.fail)[MODEL]
    assert (folder.name, {name: (folder / name).read_bytes() for name in FILES}) == (COMMIT, FILES)


def test_offline_says_what_is_missing(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(VistdeskError, match=r"some/model .* internet connection to fetch 3 MB"):
        downloads.fetch([MODEL], lambda progress: None)


def fetched():
    folder = downloads.fetch([MODEL], lambda progress: None)[MODEL]
    return {name: (folder / name).read_bytes() for name in FILES}


def test_every_base_model_is_pinned():
    for model in BASE_MODELS:
        assert re.fullmatch("[0-9a-f]{40}", model.revision)
        assert all(re.fullmatch("[0-9a-f]{64}", file.sha256) and file.size for file in model.files)


def test_the_pinned_revision_is_fetched_though_main_moved_on(hub):
    hub.revisions["main"] = FILES | {"model.safetensors": bytes(3_000_000)}
    assert fetched() == FILES


def test_a_mirror_that_has_only_main_serves_if_its_files_are_the_same(hub):
    hub.revisions = {"main": FILES | {"model.safetensors": bytes(3_000_000)}}
    with pytest.raises(VistdeskError, match=r"model\.safetensors is not the file that vistdesk was made for"):
        fetched()
    hub.revisions = {"main": FILES}
    assert fetched() == FILES


def test_without_symbolic_links_weights_are_stored_once(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.file_download.are_symlinks_supported", lambda *_, **__: False)
    fetched()
    stored = [path for path in cache.cache_folder().rglob("*") if path.is_file() and not path.is_symlink()]
    assert sum(path.stat().st_size for path in stored) == sum(map(len, FILES.values()))


def test_the_same_file_of_another_revision_is_not_downloaded_again(hub):
    for revision, files in {"b" * 40: FILES, "0" * 40: {"config.json": b"[]"}}.items():
        (other := cache.folder_of(MODEL).with_name(revision)).mkdir(parents=True)
        for name, content in files.items():
            (other / name).write_bytes(content)
    assert (fetched(), hub.requests) == (FILES, 0)


def test_a_file_cut_short_in_the_cache_is_fetched_again(hub):
    fetched()
    (cache.folder_of(MODEL) / "model.safetensors").write_bytes(b"cut")
    assert fetched() == FILES


def test_a_refusal_is_not_blamed_on_the_internet(hub):
    hub.revisions, hub.refusal = {}, 403
    with pytest.raises(VistdeskError, match=r"127\.0\.0\.1:\d+ answered HTTP 403") as raised:
        fetched()
    assert "internet" not in str(raised.value)


def test_the_command_line_says_the_size_and_what_is_short_before_the_first_byte(hub, monkeypatch, capsys):
    monkeypatch.setattr(hardware, "memory", lambda: 4.1e9)
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=2_000_000))
    with progress_bar() as report:

        def cancel(progress):
            report(progress)
            raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            downloads.fetch([MODEL], cancel)
    assert re.search(r"download of 3 MB.* has 4 GB of memory.* Only 2 MB is free", capsys.readouterr().err)
    assert hub.requests == 0


def test_an_8_gb_laptop_is_not_warned(hub, monkeypatch):
    monkeypatch.setattr(hardware, "memory", lambda: 7.2 * 2**30)
    assert (download_notice(0), "memory" in download_notice(3)) == ("", False)


def test_a_socks_proxy_that_is_down_is_not_blamed_on_the_internet(hub, monkeypatch, closed_port):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ALL_PROXY", f"socks5://{closed_port}")
    monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", lambda seconds: None)
    close_session()
    try:
        with pytest.raises(VistdeskError, match="through this computer's proxy"):
            fetched()
    finally:
        close_session()
    assert hub.requests == 0
