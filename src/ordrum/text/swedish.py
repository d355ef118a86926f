"""Numbers as a Swede writes them out."""

from functools import lru_cache

SWEDISH_SMALL = (
    *("noll", "ett", "två", "tre", "fyra", "fem", "sex", "sju", "åtta", "nio", "tio", "elva"),
    *("tolv", "tretton", "fjorton", "femton", "sexton", "sjutton", "arton", "nitton"),
)
SWEDISH_TENS = (
    "",
    "",
    "tjugo",
    "trettio",
    "fyrtio",
    "femtio",
    "sextio",
    "sjuttio",
    "åttio",
    "nittio",
)
SWEDISH_LARGE = ((10**12, "biljon"), (10**9, "miljard"), (10**6, "miljon"))
SWEDISH_IRREGULAR_ORDINALS = {
    "ett": "första",
    "två": "andra",
    "tre": "tredje",
    "fyra": "fjärde",
    "fem": "femte",
    "sex": "sjätte",
    "sju": "sjunde",
    "åtta": "åttonde",
    "elva": "elfte",
    "tolv": "tolfte",
    "tusen": "tusende",
    "miljon": "miljonte",
    "miljoner": "miljonte",
    "o": "onde",
}


@lru_cache(maxsize=4096)
def swedish_cardinal(number: int) -> str:
    """One word below a million; millions and above stand apart."""
    for size, name in SWEDISH_LARGE:
        if number >= size:
            count, rest = divmod(number, size)
            head = swedish_cardinal(count)
            if head.endswith("ett"):
                head = head.removesuffix("ett") + "en"
            return f"{head} {name}{'er' if count > 1 else ''} {_swedish_unless_zero(rest)}".rstrip()
    for size, name in ((1000, "tusen"), (100, "hundra")):
        if number >= size:
            return compound(swedish_cardinal(number // size), name) + _swedish_unless_zero(
                number % size
            )
    return (
        SWEDISH_SMALL[number]
        if number < 20
        else SWEDISH_TENS[number // 10] + _swedish_unless_zero(number % 10)
    )


def swedish_year(number: int) -> str:
    """A year from 1100 to 1999, counted in hundreds."""
    return swedish_cardinal(number // 100) + "hundra" + _swedish_unless_zero(number % 100)


def swedish_with_ending(spelled: str, ending: str) -> str:
    """`3:e` is an ordinal, and `1800-talet` a compound."""
    if ending.startswith("-"):
        return compound(spelled, ending[1:])
    for stem, ordinal in SWEDISH_IRREGULAR_ORDINALS.items():
        if spelled.endswith(stem):
            return spelled.removesuffix(stem) + ordinal
    return spelled + "de"


def compound(first: str, second: str) -> str:
    """Swedish never writes three like consonants: ett and tusen make ettusen."""
    return first[:-1] + second if first.endswith(second[0] * 2) else first + second


def _swedish_unless_zero(number: int) -> str:
    return swedish_cardinal(number) if number else ""
