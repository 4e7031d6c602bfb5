"""Every tunable of training."""

from dataclasses import dataclass

PMI_RAREST_WORD, PMI_RAREST_PAIR = 5, 3
"""In sentences. NPMI overrates what has been seen once or twice."""

SCORER_EPOCHS, SCORER_STORIES_A_STEP, SCORER_RATE = 24, 16, 3e-3
SCORER_RAREST_TERM = 4

GRAPH_READER_STORIES, GRAPH_READER_RATE = 600, 4e-3
"""These train the projection, first."""
GRAPH_LAYER_STORIES, GRAPH_LAYER_RATE = 800, 5e-4
"""These others train each layer."""
GRAPH_STORIES_A_STEP = 4
GRAPH_NEIGHBOURS = 10
"""How many like captions lend a caption their commonsense."""


@dataclass(frozen=True)
class AdapterRecipe:
    rank: int
    alpha: int
    learning_rate: float
    frozen_layers: int
    """How many of the lowest layers are left as they are, which spares them the backward pass."""
    warm_up: int
    cool_down: int
    """The last steps, over which the rate falls to nothing. Until then it is level, so a run can be made longer."""

    def rate_at(self, step: int, steps: int) -> float:
        return self.learning_rate * min((step + 1) / self.warm_up, 1, (steps - step) / self.cool_down)


WRITER = AdapterRecipe(rank=8, alpha=32, learning_rate=3e-4, frozen_layers=18, warm_up=6, cool_down=60)
SIMPLE = AdapterRecipe(rank=8, alpha=32, learning_rate=3e-4, frozen_layers=18, warm_up=6, cool_down=150)
"""The writer's second stage."""
WRITER_PATHLESS = 0.3
WRITER_STORIES, WRITER_SIMPLE_STORIES = 220, 310
"""How many stories each stage is trained on. The ranker learns from drafts for others."""

RANKER_RIDGE = 10000.0
"""On features of unit variance."""
RANKER_FOLDS = 10
