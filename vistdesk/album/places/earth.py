"""Distances and time zones."""

from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from vistdesk.album.metadata.facts import Position

KILOMETRES_A_DEGREE = 111.2


def kilometres(position: Position, latitudes: Any, longitudes: Any) -> Any:
    """To one other position, or to arrays of them. Flat, which is close enough over a day's drive."""
    east = ((longitudes - position[1] + 180) % 360 - 180) * np.cos(np.radians(position[0]))
    return np.hypot(latitudes - position[0], east) * KILOMETRES_A_DEGREE


def zone_names(position: Position) -> list[str]:
    """From the boundaries of timezone-boundary-builder. There are several where they are disputed."""
    from tzfpy import get_tzs

    return [name for name in get_tzs(position[1], position[0]) if not name.startswith("Etc/")]


@lru_cache(4096)
def zone_at(position: Position) -> ZoneInfo | None:
    """None on the high seas, where a ship keeps what time it likes."""
    try:
        return next(map(ZoneInfo, zone_names(position)), None)
    except ZoneInfoNotFoundError:
        return None
