"""Read what a file's name says: its date, whether it is a screenshot or an edit, and which shot it is of."""

import re
import unicodedata
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from vistdesk.album.metadata.facts import Date, Facts, date_of, instant

_TIME = (
    r"(?:(?P<compact>[-_T ]?\d{6})(?:\d{3})?|\D{1,10}(?P<spaced>\d\d?[-_.:h ]\d\d[-_.:m ]\d\d)"
    r"|[_T ](?P<short>\d\d[.:h]\d\d))?(?!\d)(?P<half>[\s\u202f\xa0]?(?i:[ap]\.?\s?m)(?![^\W\d_]))?"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_FORMS = [
    re.compile(r"(?<!\d)" + form + _TIME, re.ASCII | re.IGNORECASE)
    for form in (
        _YEAR + r"(?P<mark>[-_. ]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)",
        _YEAR + r"[-.年](?P<month>\d\d?)[-.月](?P<day>\d\d?)日?",
        r"(?P<day>\d\d?)(?P<mark>[-_.])(?P<month>\d\d?)(?P=mark)" + _YEAR,
        r"(?P<day>\d\d?)[-_. ]?" + _MONTH + r"[-_., ]{0,2}" + _YEAR,
        _MONTH + r"[-_. ](?P<day>\d\d?)[-_., ]{1,2}" + _YEAR,
        # Six digits could be anything, so a year of two needs a time of day after it.
        r"(?P<year>\d\d)(?P<mark>[-.]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)(?=[-_ ]\d\d[-_.]?\d\d[-_.]?\d\d(?!\d))",
    )
]
_SINCE_1970 = re.compile(r"\D*(1\d{9})(\d{3})?(?:\D.*)?", re.ASCII)
_NUMBERED_BY_A_SITE = re.compile(r"(?i)\d+_[0-9a-f]{10}(_[a-z])?|.*_[no]|(received|pexels|snapchat).*")
_AFTERNOON, _FORENOON = re.compile(r"(?i)p\.?\s?m$|오후|下午|午後"), re.compile(r"(?i)a\.?\s?m$|오전|上午|午前")
_RANDOM = re.compile(r"(?i)(?=.*[a-f])[0-9a-f-]{16,}")
_SCREENSHOT = re.compile(
    r"screen[-_ ]?(shot|cap|grab)|bildschirmfoto|capture d.écran|captura de (pantalla|tela|ecrã)|schermata"
    r"|scherm(afbeelding|opname)|skärmavbild|skjermbilde|skærmbillede|zrzut ekranu|снимок экрана|스크린샷"
    r"|スクリーンショット|截屏|截图|截圖"
)
_EDIT = re.compile(
    r"(?<=^img_)e(?=\d)|[-_ ]\(?(edit(ed|e|ado|at)?|modifié|modificato|bearbeitet|bewerkt|edytowane|redigerad|redigert"
    r"|redigeret|muokattu|upraveno|ha editado"
    r"|изменено|измененный|編集済み|已修改|수정됨|effects)\)?(-\d)?(?=(\(\d+\))?$)"
)
"""How an iPhone, Lightroom, and Google Photos in its languages mark an edited copy."""
_VARIANT = re.compile(r"(_hevc|\.mp|\.heic|\.jpe?g|\.raw-\d+\..*|(?<=\d)\.(portrait|night|cover|original).*)$")


def read_name(stem: str) -> Facts:
    return Facts(date=_date(stem), screenshot=bool(_SCREENSHOT.search(folded(stem))))


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def is_edit(file: Path) -> bool:
    return bool(_EDIT.search(folded(file.stem)))


def unedited(stem: str) -> str:
    return _EDIT.sub("", folded(stem))


def shot_name(file: Path) -> str:
    """What the files of one press of the shutter have in common: a RAW, its JPEG, an edit, a Live Photo's movie."""
    return _VARIANT.sub("", unedited(file.stem))


def _date(stem: str) -> Date | None:
    if _RANDOM.fullmatch(stem):
        return None
    for form in _FORMS:
        for found in form.finditer(stem):
            if date := _matched(found):
                if stem.startswith("PXL_") and date.precision == "time":  # a Pixel names its photos in UTC
                    return Date(date.time.replace(tzinfo=UTC), universal=True)
                return date
    counted = None if _NUMBERED_BY_A_SITE.fullmatch(stem) else _SINCE_1970.fullmatch(stem)
    date = instant(int(counted[1]) + int(counted[2] or 0) / 1000) if counted else None
    return date if date and date.time.year >= 2008 and date.time <= datetime.now(UTC) else None


def _matched(found: re.Match[str]) -> Date | None:
    year, day = int(found["year"]), int(found["day"])
    month = int(found["month"]) if found["month"].isdigit() else _MONTHS.index(found["month"].lower()) + 1
    if found["month"].isdigit() and found.start("day") < found.start("year"):
        if month > 12:
            month, day = day, month
        elif day <= 12 and day != month and found["mark"] != ".":  # Americans put the month first, but never dots
            return None
    if not (month and day):
        return None
    calendar = [year + 2000 * (year < 100), month, day]
    clock = re.findall(r"\d\d?", found["compact"] or found["spaced"] or found["short"] or "")
    date = date_of([*calendar, *clock])
    if date and clock and ((afternoon := _AFTERNOON.search(found[0])) or _FORENOON.search(found[0])):
        return replace(date, time=date.time.replace(hour=date.time.hour % 12 + 12 * bool(afternoon)))
    return date or (date_of(calendar) if year > 100 else None)
