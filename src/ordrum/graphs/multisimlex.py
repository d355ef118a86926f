"""Multi-SimLex's rated pairs, from Concepticon's table, which has a row for each concept."""

import csv
import re
from collections import defaultdict
from pathlib import Path

from ordrum.errors import UserError
from ordrum.io.tables.pairs import PairRow
from ordrum.io.tables.rows import read_lines
from ordrum.text.languages import base_language

FILE = "Vulic-2020-2244.tsv"
LANGUAGES = {
    "ar": "ARABIC", "cy": "WELSH", "en": "ENGLISH", "es": "SPANISH", "et": "ESTONIAN",
    "fi": "FINNISH", "fr": "FRENCH", "he": "HEBREW", "pl": "POLISH", "ru": "RUSSIAN",
    "yue": "CANTONESE", "zh": "CHINESE",
}  # fmt: skip
"""The start of each language's column names, by its code."""


def read_multisimlex(path: Path, language: str) -> list[PairRow]:
    """Read one language's pairs, in the order of their numbers, which serve as their lines.

    A concept's row lists its places, such as `203:2` for the second word of pair 203.
    """
    # Wikipedia's code for Cantonese is zh-yue.
    name = LANGUAGES["yue" if language == "zh-yue" else base_language(language)]
    words: dict[int, dict[str, str]] = defaultdict(dict)
    ratings = {}
    try:
        for row in csv.DictReader(read_lines(path), delimiter="\t", restval=""):
            places = [place.split(":") for place in row["SIMLEX_IDS"].split()]
            used = _divided(row[f"{name}_IN_SOURCE"], row[name], len(places))
            rated = row[f"{name}_SCORE"].split()
            for (pair, side), word, rating in zip(places, used, rated, strict=True):
                words[int(pair)][side], ratings[int(pair)] = word, float(rating)
        return [PairRow(n, words[n]["1"], words[n]["2"], ratings[n]) for n in sorted(words)]
    except (KeyError, ValueError) as error:
        raise UserError(
            f"{path}: it is damaged, or not Concepticon's table of Multi-SimLex ({error!r})."
        ) from error


def _divided(cell: str, concept: str, count: int) -> list[str]:
    """Divide a cell into the `count` translations that it lists with only spaces between them.

    A translation can have spaces too, so the concept's own cell, such as `a b (c/d)`, must tell.
    """
    if count == 1:
        return [cell or concept.strip("[]")]  # The table has lost Estonian's word `null`.
    if len(words := cell.split()) == count:
        return words
    first, _, others = concept.removesuffix(")").partition(" (")
    choices = "|".join(map(re.escape, filter(None, [concept, first, *others.split("/")])))
    found = re.fullmatch(" ".join([f"({choices})"] * count), cell)
    return list(found.groups()) if found else []
