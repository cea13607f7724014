"""Sizes that pdpsim refuses before it takes the memory for them."""

from pdpsim.model.errors import PdpError

MAX_UNITS = 10_000
MAX_WEIGHTS = 10_000_000
MAX_PATTERNS = 2_000_000
MAX_EPOCH_LENGTH = 10_000_000
MAX_PATTERN_VALUES = 200_000_000
MAX_CLASSES = 1_000
MAX_PINS = 200
MAX_PICTURE_SIDE = 4_000
"""Of a pinned figure, in pixels."""
MAX_FILE_BYTES = 1_000_000_000
MAX_PROJECT_BYTES = 4_000_000_000
MAX_PROJECT_HEADER_BYTES = 200_000_000
MAX_MAGNITUDE = 1e100
"""The largest weight or pattern value: products of two stay finite."""


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise PdpError(f"{amount:,} {what} are more than pdpsim's limit of {limit:,}")
