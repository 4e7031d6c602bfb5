import pytest

from vistdesk import VistdeskError
from vistdesk.inference import loading
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.models import language
from vistdesk.inference.runtime import prepared


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (MemoryError(), "Close other programs"),
        (Exception("Exception during initialization: std::bad_alloc"), "Close other programs"),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory"), "Close other programs"),
        (Exception("header too large"), "download the models again"),
    ],
)
def test_a_lack_of_memory_is_not_blamed_on_the_download(monkeypatch, tmp_path, error, advice):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(loading.downloads, "fetch", lambda models, report: dict.fromkeys(models, tmp_path))
    monkeypatch.setattr(loading, "import_module", str)
    monkeypatch.setattr(prepared, "prepared_folder", lambda: tmp_path)
    monkeypatch.setattr(language, "AdapterWriter", fail)
    with pytest.raises(VistdeskError, match=advice):
        loading.load_models(Lineup(device="cpu"), lambda progress: None)
