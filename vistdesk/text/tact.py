"""What a family's story must not say: anything violent or offensive, a guessed relationship, or fun at a funeral."""

import re

from vistdesk.text.words import stem

_UNFIT = re.compile(
    r"\b(?:kill\w*|murder\w*|die[sd]?|dying|dead|death|suicide|shoots?|shot|stab(?:s|bed)?|guns?|weapons?|blood\w*"
    r"|bleed\w*|punch(?:es|ed)?|slap\w*|hurts?|injur\w*|attack\w*|revenge|rape\w*|sex\w*|naked|porn\w*|drugs?"
    r"|drunk|steal\w*|stole\w*|rob(?:s|bed)?|arrest\w*|jail\w*|prison\w*|vomit\w*|fuck\w*|shit\w*|bitch\w*|ass|hate\w*"
    r"|fat|ugly|stupid|drown\w*|concussion|bruise\w*|wound(?:s|ed)|fight\w*|fought|crash\w*|accidents?|chok(?:e|ing)\w*"
    r"|tortur\w*|bomb\w*|idiot\w*|hangover)\b",
    re.IGNORECASE,
)
RELATION = re.compile(
    r"\b(?:(?:grand)?(?:mother|father|parent|son|daughter)s?|grand(?:ma|pa|dad|child|children|kids?)|granny"
    r"|m[ou]m(?:my|s)?|dad(?:dy|s)?|(?:brother|sister|sibling|cousin|uncle|aunt|niece|nephew|husband)s?|wife|wives"
    r"|(?:boy|girl)friends?|fianc\w+|twins|in-laws)\b",
    re.IGNORECASE,
)
_SOLEMN = re.compile(
    r"\b(?:funerals?|burials?|cemeter\w+|graves?(?:tones?|yard|side)?|coffins?|caskets?|mourn\w*|memorial(?! day)"
    r"|remembrance|vigils?|wake(?! up)|shiva|cremation|hospi(?:tal|ce)s?|surgery|chemo\w*|protest\w*|demonstration"
    r"|picket\w*|strike|flood(?:s|ed|ing)?|earthquake|wildfire|disaster|celebration of (?:\S+ )?life)\b",
    re.IGNORECASE,
)
_FESTIVE = re.compile(
    r"\b(?:fun|funny|part(?:y|ies)|celebrat\w*|cheer\w*|laugh\w*|enjoy\w*|delight\w*|excit\w*|thrill\w*|jok\w*|festiv\w*"
    r"|happ(?:y|ily|iest|ier)|wonderful\w*|danc\w*)\b|!",
    re.IGNORECASE,
)


def is_tactless(text: str, given: str = "", *, solemn: bool = False) -> bool:
    """Here and below, a word that is `given` already is allowed."""
    return _adds(_UNFIT, text, given) or _adds(RELATION, text, given) or (solemn and is_festive(text, given))


def is_festive(text: str, given: str = "") -> bool:
    return _adds(_FESTIVE, text, given)


def is_solemn(occasion: str) -> bool:
    return bool(_SOLEMN.search(occasion))


def _adds(kind: re.Pattern[str], text: str, given: str) -> bool:
    said = {stem(word.lower()) for word in kind.findall(text)}
    return bool(said and said - {stem(word.lower()) for word in kind.findall(given)})
