"""Made-up dated Swedish, in which one word changes its meaning."""

import json
from random import Random

from ordrum.study.demo.text import sentence
from ordrum.study.demo.words import KINDS, kinds_of

CHANGED = "musen"
"""The mouse is first an animal on the farm, and then more and more often a tool at school."""
_EARLIER, _LATER = (next(kind for kind in KINDS if kind.verb == verb) for verb in ("morra", "rita"))
_YEARS, _DOCUMENTS_A_YEAR, _SENTENCES = range(2000, 2020), 12, 6
_FIRST_YEAR_OF_CHANGE, _YEARS_OF_CHANGE = 2007, 5


def dated_text(random: Random) -> str:
    """JSON Lines. Both topics are as common in every year, so the rest of the text stays alike."""
    lines = []
    for year in _YEARS:
        for kind in [_EARLIER, _LATER] * (_DOCUMENTS_A_YEAR // 2):
            is_later = random.random() < (year - _FIRST_YEAR_OF_CHANGE) / _YEARS_OF_CHANGE
            kinds = kinds_of(kind.topic)
            sentences = [sentence(random, random.choice(kinds), kinds) for _ in range(_SENTENCES)]
            if is_later == (kind is _LATER):
                place = random.choice(random.choice(kinds).nouns).definite
                use = f"Den {kind.adjective}a {CHANGED} {kind.verb}r vid {place}."
                sentences.insert(_SENTENCES // 2, use)
            document = {"year": year, "text": " ".join(sentences)}
            lines.append(json.dumps(document, ensure_ascii=False) + "\n")
    return "".join(lines)
