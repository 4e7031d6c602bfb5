"""Words that keep a commonsense guess out of a family's story."""

import re

_UNFIT = re.compile(
    r"\b(kill\w*|murder\w*|die[sd]?|dying|dead|death|suicide|shoots?|shot|stab(s|bed)?|guns?|weapons?|blood\w*"
    r"|bleed\w*|punch(es|ed)?|slap\w*|hurts?|injur\w*|attack\w*|revenge|rape\w*|sex\w*|naked|porn\w*|drugs?"
    r"|drunk|steal\w*|rob(s|bed)?|arrest\w*|jail\w*|prison\w*|vomit\w*|fuck\w*|shit\w*|bitch\w*|ass|hate\w*"
    r"|fat|ugly|stupid|drown\w*)\b",
    re.IGNORECASE,
)


def is_unfit(phrase: str) -> bool:
    return _UNFIT.search(phrase) is not None
