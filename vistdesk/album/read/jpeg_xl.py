"""Let Pillow open JPEG XL: its size, colour space and tags from the header, and its picture through libjxl."""

import ctypes
import io
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np
from PIL import Image, ImageFile

from vistdesk.album.read.boxes import boxes

_BARE, _BOXED = b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n"
_HEADER, _MAX_TAGS = 4096, 16_000_000
_RATIOS = {1: (1, 1), 2: (12, 10), 3: (4, 3), 4: (3, 2), 5: (16, 9), 6: (5, 4), 7: (2, 1)}
_ENUM = ((0, 0), (1, 0), (2, 4), (18, 6))
_RGB, _GREY, _DAYLIGHT = 0, 1, 1
_DISPLAY_P3 = {11: 12}
"""JPEG XL numbers colour spaces as ITU-T H.273 does, but for this one."""
_SRGB = {"color_primaries": 1, "transfer_characteristics": 13}
_COLOUR_EVENT, _OF_THE_PIXELS = 0x100, 1
"""libjxl's JXL_DEC_COLOR_ENCODING and JXL_COLOR_PROFILE_TARGET_DATA."""


class _Bits:
    """The fields of ISO/IEC 18181-1's headers, whose lowest bit comes first."""

    def __init__(self, content: bytes) -> None:
        self._rest = int.from_bytes(content, "little")

    def take(self, count: int = 1) -> int:
        self._rest, taken = divmod(self._rest, 1 << count)
        return taken

    def number(self, *ranges: tuple[int, int]) -> int:
        """Two bits choose among four ranges, each a first value and a number of bits."""
        first, count = ranges[self.take(2)]
        return first + self.take(count)

    def size(self) -> tuple[int, int]:
        small = self.take()

        def side() -> int:
            return 8 * (1 + self.take(5)) if small else self.number((1, 9), (1, 13), (1, 18), (1, 30))

        height, ratio = side(), _RATIOS.get(self.take(3))
        return height * ratio[0] // ratio[1] if ratio else side(), height

    def depth(self) -> None:
        floating = self.take()
        self.number((0, 0), (0, 0), (0, 0), (1, 6))
        self.take(4 * floating)

    def is_alpha(self) -> bool:
        """Passes over an extra channel, if it is transparency."""
        if self.take():
            return True
        kind = self.number(*_ENUM)
        self.depth()
        self.number((0, 0), (3, 0), (4, 0), (1, 3))
        self.take(8 * self.number((0, 0), (0, 4), (16, 5), (48, 10)) + 1)
        return kind == 0


class JpegXlFile(ImageFile.ImageFile):
    format = "JXL"

    def _open(self) -> None:
        assert self.fp
        self._content = content = self.fp.read()
        self._mode, self._from_jpeg = "RGB", False
        stream = content[:_HEADER] if content.startswith(_BARE) else b""
        for kind, start, end in () if stream else boxes(io.BytesIO(content)):
            if end > len(content):
                raise EOFError
            if kind in (b"jxlc", b"jxlp"):
                stream = (stream + content[start + 4 * (kind == b"jxlp") : min(end, start + _HEADER)])[:_HEADER]
            self._from_jpeg |= kind == b"jbrd"
            if kind in (b"Exif", b"xml ", b"brob"):
                self._take_tags(kind, content[start:end])
        if not stream.startswith(_BARE):
            raise SyntaxError("no JPEG XL picture")
        self._read_header(_Bits(stream[2:]))

    def _take_tags(self, kind: bytes, content: bytes) -> None:
        if kind == b"brob":
            from imagecodecs import brotli_decode

            try:
                kind, content = content[:4], bytes(brotli_decode(content[4:], out=_MAX_TAGS))
            except RuntimeError:
                return
        if kind == b"Exif":
            self.info["exif"] = content[4 + int.from_bytes(content[:4]) :]
        elif kind == b"xml ":
            self.info["xmp"] = content

    def _read_header(self, bits: _Bits) -> None:
        self._size = bits.size()
        if bits.take():  # all else is as usual
            self.info["nclx_profile"] = _SRGB
            return
        if bits.take():
            self.info["orientation"] = 1 + bits.take(3)
            if bits.take():
                bits.size()
            if bits.take(2):  # a preview or an animation
                return
        bits.depth()
        bits.take()
        if not all(bits.is_alpha() for _ in range(bits.number((0, 0), (1, 0), (2, 4), (1, 12)))):
            return
        lossy = bits.take()
        if bits.take():  # sRGB
            self.info["nclx_profile"] = _SRGB
            return
        if bits.take():  # a profile, in place of which libjxl gives a lossy picture in linear sRGB
            self.info["nclx_profile"] = {"color_primaries": 1, "transfer_characteristics": 8} if lossy else None
            return
        if (space := bits.number(*_ENUM)) in (_RGB, _GREY) and bits.number(*_ENUM) == _DAYLIGHT:
            primaries = bits.number(*_ENUM) if space == _RGB else 1
            if primaries != 2 and not bits.take():  # neither is spelt out in numbers
                self.info["nclx_profile"] = {
                    "color_primaries": _DISPLAY_P3.get(primaries, primaries),
                    "transfer_characteristics": bits.number(*_ENUM),
                }

    def load(self) -> Any:
        if self._content:
            picture, self._content = self._decoded(), b""
            self.im, self._mode, self._size = picture.im, picture.mode, picture.size
        return Image.Image.load(self)

    def _decoded(self) -> Image.Image:
        from imagecodecs import jpegxl_decode, jpegxl_decode_jpeg

        if self._from_jpeg:  # the JPEG that it was made of has the colour profile
            with suppress(RuntimeError, ValueError, OSError):
                picture = Image.open(io.BytesIO(jpegxl_decode_jpeg(self._content, numthreads=1)), formats=["JPEG"])
                if picture.size == self.size:
                    picture.load()
                    self.info["icc_profile"] = picture.info.get("icc_profile")
                    return picture
        if not self.info.get("nclx_profile"):
            self.info["icc_profile"] = _profile(self._content)
        pixels = jpegxl_decode(self._content, 0, keeporientation=True)
        if pixels.dtype.kind == "f":
            pixels = (pixels.clip(0, 1) * 255).round()
        elif pixels.dtype.itemsize == 2:
            pixels = pixels >> 8
        pixels = pixels.astype(np.uint8).reshape(self.height, self.width, -1)
        return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., :4])


def _profile(content: bytes) -> bytes | None:
    """The ICC profile of the decoded pixels. imagecodecs does not hand it over, so the libjxl that it links is asked.

    None where that cannot be reached, as on Windows, which finds no function through a library that only uses it.
    """
    extension = import_module("imagecodecs._jpegxl").__file__
    try:
        jxl = ctypes.CDLL(extension)
        get_size, get_profile = jxl.JxlDecoderGetICCProfileSize, jxl.JxlDecoderGetColorAsICCProfile
    except (OSError, AttributeError):
        return None
    jxl.JxlDecoderCreate.restype = ctypes.c_void_p
    if not (decoder := ctypes.c_void_p(jxl.JxlDecoderCreate(None))):
        raise MemoryError
    try:
        size = ctypes.c_size_t()
        jxl.JxlDecoderSubscribeEvents(decoder, _COLOUR_EVENT)
        jxl.JxlDecoderSetInput(decoder, content, ctypes.c_size_t(len(content)))
        if jxl.JxlDecoderProcessInput(decoder) != _COLOUR_EVENT:
            return None
        if get_size(decoder, _OF_THE_PIXELS, ctypes.byref(size)) or size.value > _MAX_TAGS:
            return None
        profile = ctypes.create_string_buffer(size.value)
        return None if get_profile(decoder, _OF_THE_PIXELS, profile, size) else profile.raw
    finally:
        jxl.JxlDecoderDestroy(decoder)


def register() -> None:
    Image.register_open("JXL", JpegXlFile, lambda head: head.startswith((_BARE, _BOXED)))
