"""Keep torch's threads out of the way of ONNX Runtime's.

Both spin while they wait, and torch's also wait for each other after every operation. With both at work, or beside a
busy program, a story takes several times as long.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

CORES = torch.get_num_threads()
"""The physical ones, or as many as OMP_NUM_THREADS says."""


@contextmanager
def one_torch_thread() -> Iterator[None]:
    """Also a decorator. It holds for threads that are started meanwhile too."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
