"""Read the IPTC records that older photo managers write into JPEGs and TIFFs."""

import struct

from PIL import Image, ImageFile, IptcImagePlugin

from vistdesk.album.metadata.facts import Facts, date_in, text_of

_TITLE, _DATE, _TIME, _DIGITISED_DATE, _DIGITISED_TIME, _HEADLINE, _CAPTION = 5, 55, 60, 62, 63, 105, 120


def read_iptc(image: Image.Image) -> Facts:
    try:
        records = isinstance(image, ImageFile.ImageFile) and IptcImagePlugin.getiptcinfo(image)
    except (OSError, SyntaxError, ValueError, TypeError, LookupError, struct.error):
        records = None

    def text(number: int) -> str:
        value = (records or {}).get((2, number))
        return text_of(value[0] if isinstance(value, list) else value)

    return Facts(
        date=date_in(f"{text(_DATE)} {text(_TIME)}"),
        digitised=date_in(f"{text(_DIGITISED_DATE)} {text(_DIGITISED_TIME)}"),
        description=text(_CAPTION) or text(_HEADLINE) or text(_TITLE),
    )
