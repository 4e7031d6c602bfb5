"""Bring a picture of any depth, mode and colour space to eight bits of sRGB."""

import io
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from PIL import Image, ImageCms

# HEIF, AVIF and JPEG XL may name a colour space by the numbers of ITU-T H.273, in place of a profile.
_TO_SRGB = {
    9: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],  # BT.2020
    12: [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0983]],  # Display P3
}
_LINEAR, _PQ, _HLG = 8, 16, 18
_KNEE = 0.7
"""HDR light above this share of paper white is eased into what is left."""


def in_bytes(picture: Image.Image) -> Image.Image:
    """In a mode of eight bits a channel that can be resized smoothly."""
    if picture.mode.startswith("I") or picture.mode == "F":
        floats = picture.convert("F")
        brightest = floats.getextrema()[1]
        assert not isinstance(brightest, tuple)
        # Sensors put 10 or 12 bits into 16, which would come out black.
        white = next((top for top in (1, 255, 1023, 4095, 65535) if brightest <= top), brightest)
        return floats.point(lambda value: value * (255 / white)).convert("L")
    if picture.has_transparency_data:
        return picture.convert("RGBA")
    return picture.convert("RGB") if picture.mode in ("1", "P") else picture


def in_srgb(picture: Image.Image, info: Mapping[Any, Any]) -> Image.Image:
    """`info` is that of the opened file."""
    if picture.mode == "RGBA":
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    if profile := info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):  # a profile that does not fit the pixels says nothing about them
            srgb = ImageCms.createProfile("sRGB")
            picture = ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, outputMode="RGB") or picture
    elif space := info.get("nclx_profile"):
        primaries, transfer = space["color_primaries"], space["transfer_characteristics"]
        if primaries in _TO_SRGB or transfer in (_LINEAR, _PQ, _HLG):
            return _from_named(picture.convert("RGB"), primaries, transfer)
    return picture.convert("RGB")


def _from_named(picture: Image.Image, primaries: int, transfer: int) -> Image.Image:
    code = np.linspace(0, 1, 256)
    if transfer == _PQ:  # paper white is 203 of 10,000 nits
        root = code ** (1 / 78.84375)
        levels = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593018) * 10_000 / 203
    elif transfer == _HLG:  # paper white is three quarters of the signal
        levels = np.where(code <= 0.5, code**2 / 3, (np.exp((code - 0.5599107) / 0.1788328) + 0.2846689) / 12) / 0.265
    elif transfer == _LINEAR:
        levels = code
    else:
        levels = np.where(code <= 0.04045, code / 12.92, ((code + 0.055) / 1.055) ** 2.4)
    matrix = np.array(_TO_SRGB.get(primaries, np.eye(3)), np.float32)
    light = (levels.astype(np.float32)[np.asarray(picture)] @ matrix.T).clip(min=0)
    if transfer in (_PQ, _HLG):
        light = np.where(light <= _KNEE, light, _KNEE + (1 - _KNEE) * np.tanh((light - _KNEE) / (1 - _KNEE)))
    coded = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light.clip(max=1) ** (1 / 2.4) - 0.055)
    return Image.fromarray((255 * coded).round().astype(np.uint8))
