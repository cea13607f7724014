"""Pinned figures in a project file. Each is a PNG, which can neither run nor fetch anything."""

import struct
import zlib
from collections.abc import Sequence

import numpy as np

from pdpsim.formats.pdp import Archive, PinHeader, expect
from pdpsim.model.arrays import Array
from pdpsim.model.limits import MAX_PICTURE_SIDE
from pdpsim.model.notebook import Pin

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_CHUNKS = {b"IHDR", b"pHYs", b"IDAT", b"IEND"}
"""All that pdpsim writes. Others, such as packed text, may unpack to any size."""


def pin_headers(pins: Sequence[Pin]) -> tuple[PinHeader, ...]:
    return tuple(PinHeader(pin.title, pin.caption, pin.method, len(pin.picture)) for pin in pins)


def pin_arrays(pins: Sequence[Pin]) -> dict[str, Array]:
    return {f"pins/{k}.png": np.frombuffer(pin.picture, np.uint8) for k, pin in enumerate(pins)}


def read_pins(archive: Archive) -> tuple[Pin, ...]:
    pins = []
    for k, header in enumerate(archive.header.notebook.pins):
        picture = archive.array(f"pins/{k}.png", np.uint8, header.size).tobytes()
        expect(_is_sound(picture), f"pinned figure {k + 1} is not a picture that pdpsim made")
        pins.append(Pin(header.title, picture, header.method, header.caption))
    return tuple(pins)


def picture_size(png: bytes) -> tuple[int, int]:
    """Its width and height in pixels."""
    return struct.unpack_from(">II", png, 16)


def _is_sound(png: bytes) -> bool:
    """Whether it is a whole PNG file of a modest size. The pixels are not unpacked."""
    at, kinds = len(_SIGNATURE), []
    while at + 12 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        end = at + 8 + length
        if kind not in _CHUNKS or zlib.crc32(png[at + 4 : end]).to_bytes(4) != png[end : end + 4]:
            return False
        at = end + 4
        kinds.append(kind)
    return (
        png.startswith(_SIGNATURE + b"\0\0\0\x0dIHDR")
        and at == len(png)
        and b"IDAT" in kinds
        and kinds[-1] == b"IEND"
        and all(0 < side <= MAX_PICTURE_SIDE for side in picture_size(png))
    )
