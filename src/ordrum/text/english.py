"""Numbers in English words."""

ENGLISH_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
ENGLISH_TENS = (
    "",
    "",
    "twenty",
    "thirty",
    "forty",
    "fifty",
    "sixty",
    "seventy",
    "eighty",
    "ninety",
)
ENGLISH_LARGE = (
    (10**12, "trillion"),
    (10**9, "billion"),
    (10**6, "million"),
    (1000, "thousand"),
    (100, "hundred"),
)
ENGLISH_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
    "y": "ieth",
}


def english_cardinal(number: int) -> str:
    for size, name in ENGLISH_LARGE:
        if number >= size:
            return f"{english_cardinal(number // size)} {name}{_english_unless_zero(number % size)}"
    return (
        ENGLISH_SMALL[number]
        if number < 20
        else ENGLISH_TENS[number // 10] + _english_unless_zero(number % 10)
    )


def english_year(number: int) -> str:
    """A year from 1100 to 1999, in two halves."""
    century, rest = divmod(number, 100)
    between = " hundred" if rest == 0 else " oh" if rest < 10 else ""
    return english_cardinal(century) + between + _english_unless_zero(rest)


def english_with_ending(spelled: str, ending: str) -> str:
    """`1980s` is a plural, and `3rd` an ordinal."""
    if ending == "s":
        return spelled[:-1] + "ies" if spelled.endswith("y") else spelled + "s"
    for stem, ordinal in ENGLISH_IRREGULAR_ORDINALS.items():
        if spelled.endswith(stem):
            return spelled.removesuffix(stem) + ordinal
    return spelled + "th"


def _english_unless_zero(number: int) -> str:
    return f" {english_cardinal(number)}" if number else ""
