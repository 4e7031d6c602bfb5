import gc
import weakref

from tests.scripted import Scripted
from vistdesk.app.engine import Engine
from vistdesk.inference.chat.lineup import Lineup


def test_the_cards_models_are_let_go_before_the_cpus_are_loaded(draft, story, copies):
    class Crowded(Scripted):
        def titles(self, *request):
            raise RuntimeError("CUDA out of memory.")

    loaded, held = weakref.WeakSet(), []

    def load(lineup, report, interrupt):
        gc.collect()  # as the real loader does
        held.append(len(loaded))
        loaded.add(models := Scripted() if lineup.device == "cpu" else Crowded())
        return models.models()

    assert Engine(Lineup(), load, lambda warning: None).update(draft, copies, lambda progress: None)[0] == story
    assert held == [0, 0]


def test_pickings_model_is_still_there_to_be_shared_when_the_storys_are_loaded(draft, copies):
    loaded, held = weakref.WeakSet(), []

    def load_image_text(*_, **__):
        loaded.add(eyes := Scripted())
        return eyes

    def load(lineup, report, interrupt):
        held.append(len(loaded))
        return Scripted().models()

    engine = Engine(Lineup(), load, print, load_image_text=load_image_text)
    engine.look(lambda *_: {}, {0: copies}, print)
    engine.update(draft, copies, lambda progress: None)
    assert (held, len(loaded)) == ([1], 0)
