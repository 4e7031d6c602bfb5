"""Every tunable of training."""

from dataclasses import dataclass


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


WRITER = AdapterRecipe(rank=8, alpha=32, learning_rate=3e-4, frozen_layers=18, warm_up=6, cool_down=70)
WRITER_STORIES = 400
"""How many of the corpus's stories come before the mended drafts."""
