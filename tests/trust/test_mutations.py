import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize("kind", ["photos", "stories"])
def test_a_mutated_file_is_taken_or_refused_without_a_hang_or_a_traceback(kind, trials, tmp_path):
    count = trials(150, 5000)
    command = [sys.executable, "-m", "tests.trust.mutating", kind, tmp_path, str(count)]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, errors="replace", check=False)
    assert result.returncode == 0, f"trial {(tmp_path / 'trial').read_text()}: {result.stderr[-3000:]}"
    assert "Traceback" not in result.stderr
    print(outcomes := json.loads(result.stdout))
    assert outcomes["taken"] + outcomes["refused"] == count
    assert min(outcomes.values()) > count / 20
