import zipfile
from pathlib import Path

import run
from vistdesk.inference.hub.catalog import TRAINED

ROOT = Path(__file__).parents[2]


def test_run_py_installs_the_tested_torch():
    assert f"torch=={run.TORCH}" in (ROOT / run.TESTED).read_text().splitlines()


def test_the_desktop_entry_has_the_windows_icon():
    assert (ROOT / "packaging" / "vistdesk.svg").read_bytes() == (ROOT / "resources" / "icon.svg").read_bytes()


def test_the_wheel_holds_the_code_and_weights_but_no_training(wheel_file):
    with zipfile.ZipFile(wheel_file) as wheel:
        names = set(wheel.namelist())
        for model, learnt in TRAINED.items():
            for name in (*learnt, "README.md"):
                assert wheel.read(f"vistdesk/models/{model}/{name}") == (ROOT / "models" / model / name).read_bytes()
    assert names >= {
        f"vistdesk/models/{name}"
        for name in ("writer/adapter_config.json", "vocabulary/vectors.npz", "scorer/terms.json")
    }
    assert names >= {path.relative_to(ROOT).as_posix() for path in (ROOT / "vistdesk").rglob("*.py")}
    assert names >= {f"vistdesk/{path.relative_to(ROOT).as_posix()}" for path in (ROOT / "resources").rglob("*.*[!c]")}
    assert not [name for name in names if "/training/" in name or "/corpus/" in name]
