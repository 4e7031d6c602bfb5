import time
from dataclasses import dataclass, replace

import psutil
import pytest

from tests.scripted import PATIENCE
from vistdesk.app.requests import UpdateStory
from vistdesk.app.worker.client import Worker
from vistdesk.app.worker.messages import Died, Failed, Finished, Working
from vistdesk.inference.hub.catalog import BASE_MODELS
from vistdesk.story.value import Settings


@pytest.fixture
def worker():
    worker = Worker("tests.scripted:load")
    yield worker
    worker.close()


def wait_for(worker, wanted):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        for answer in worker.poll():
            if wanted(answer):
                return answer
        time.sleep(0.01)
    pytest.fail("the worker did not answer")


def last_answer(worker):
    return wait_for(worker, lambda answer: not isinstance(answer, Working))


def hold(worker, draft, copies, home):
    (home / "hold").touch()
    worker.submit(UpdateStory(draft, copies))
    wait_for(worker, lambda answer: answer.progress.stage == "infer")


def test_cancel_keeps_the_models_and_drops_the_late_answers(worker, draft, story, copies, home):
    hold(worker, replace(draft, settings=Settings(seed=9)), copies, home)
    worker.cancel()
    assert not worker.busy
    (home / "hold").unlink()
    worker.submit(UpdateStory(draft, copies))
    assert last_answer(worker) == Finished(2, story, "paper")
    assert (home / "loads").read_text() == "x"
    assert not (home / "library.db").exists()


@pytest.mark.parametrize("cached", [False, True])
def test_models_load_before_any_job_only_if_they_need_no_download(worker, draft, copies, home, monkeypatch, cached):
    monkeypatch.setenv("HF_HUB_CACHE", str(home))
    for model in BASE_MODELS * cached:
        folder = home / f"models--{model.repo.replace('/', '--')}"
        for file in model.files:
            (path := folder / "snapshots" / model.revision / file.name).parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as sparse:
                sparse.truncate(file.size)
    worker.start(early=True)
    worker.submit(UpdateStory(draft, copies))
    assert wait_for(worker, bool).progress.stage == ("see" if cached else "load")


def test_a_killed_worker_is_reported_and_replaced(worker, draft, story, copies, home):
    hold(worker, draft, copies, home)
    psutil.Process(worker.pid).kill()
    assert last_answer(worker) == Died()
    (home / "hold").unlink()
    worker.submit(UpdateStory(draft, copies))
    assert last_answer(worker).result == story


def test_the_worker_has_the_windows_priority_so_a_busy_program_does_not_starve_it(worker):
    worker.start()
    assert psutil.Process(worker.pid).nice() == psutil.Process().nice()


def test_a_failed_load_is_tried_again(worker, draft, story, copies, home):
    (home / "offline").touch()
    worker.submit(UpdateStory(draft, copies))
    assert last_answer(worker) == Failed(1, "The models could not be downloaded.")
    (home / "offline").unlink()
    worker.submit(UpdateStory(draft, copies))
    assert last_answer(worker).result == story


@dataclass(frozen=True)
class NameDevice:
    before: str

    def run(self, engine, report):
        return self.before + engine.load(report).device


def test_a_request_of_another_kind_gets_its_own_result_from_the_same_models(worker, draft, copies, home):
    hold(worker, draft, copies, home)
    worker.submit(NameDevice("on "))
    assert last_answer(worker) == Finished(2, "on paper", "paper")
    assert (home / "loads").read_text() == "x"
