import os

import pytest


@pytest.fixture
def trials():
    """A sample of the trials or, with VISTDESK_TRIALS=full, all of them."""
    return lambda sample, full: full if os.environ.get("VISTDESK_TRIALS") == "full" else sample
