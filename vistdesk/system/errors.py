"""The error that users see, and one that they are spared."""

import re


class VistdeskError(Exception):
    """Something that the user can mend. Its message says what happened, to what, and what to do."""


def is_out_of_memory(error: BaseException) -> bool:
    """Whether a GPU's memory ran out. CUDA, cuBLAS and MPS each say so in a RuntimeError of their own."""
    return isinstance(error, RuntimeError) and bool(re.search("out of memory|_ALLOC_FAILED", str(error)))
