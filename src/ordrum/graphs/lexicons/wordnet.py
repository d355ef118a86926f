"""Princeton WordNet's database files: English words in sets of synonyms, with their forms."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import TOP_RATING, Entry, Lexicon
from ordrum.io.archives import open_archive
from ordrum.registry import register

INFLECTED = re.compile("[a-z]{3,}|be|do|go")
"""Matches the words that get regular forms. Shorter ones don't: `is` is no plural of `i`."""
WORD_CLASSES = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
MEMBERS = [name for tag in WORD_CLASSES for name in (f"data.{tag}", f"index.{tag}", f"{tag}.exc")]
EXAMPLES = re.compile(r'(?:^|[;:,]|\(?e\.g\.,?)\s*".*')
"""Matches the quoted examples that end a gloss, but no quotation within the definition."""
_POINTER = re.compile(r" (@i?|&|!) (\d{8}) \w (\w\w)(\w\w)")


class Synset(NamedTuple):
    """A set of words that share one sense, with its links to other such sets."""

    words: list[tuple[str, int]]
    """The synonyms, each paired with the number of this sense among that word's senses."""
    hypernyms: list[str]
    antonyms: list[tuple[int, str, int]]
    """Pairs of opposites: an index in `words`, the other synset's offset, and an index there."""
    definition: str


Headwords = Mapping[str, Collection[str]]
"""The words that have an entry, by word class."""


def english_forms(
    lemma: str, word_class: str, irregular: Sequence[str], headwords: Headwords
) -> tuple[str, ...]:
    """List an English word's inflected forms: the irregular ones, and those made by rule."""
    regular: list[str] = []
    if INFLECTED.fullmatch(lemma):
        if word_class == "noun":
            # Both brothers and brethren are plurals. A form that nobody writes joins nothing.
            regular = [_s_form(lemma), re.sub("man$", "men", lemma)]
        elif word_class == "verb":
            regular = _verb_forms(lemma, irregular)
        elif word_class == "adjective":
            regular = _adjective_forms(lemma, irregular, headwords)
    return tuple(form for form in dict.fromkeys([*irregular, *regular]) if form != lemma)


def _s_form(lemma: str) -> str:
    if re.search("[^aeiou]y$", lemma):
        return f"{lemma[:-1]}ies"
    return lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _verb_forms(lemma: str, irregular: Sequence[str]) -> list[str]:
    """Make a verb's regular forms, except where an irregular one replaces them (`sang`)."""
    forms = []
    # The lists have the British `travelled`, beside which `traveled` is regular.
    irregular = [form for form in irregular if not form.startswith(f"{lemma}l")]
    if not any(form.endswith("s") for form in irregular):
        forms.append(f"{lemma}es" if re.search("[^aeiou]o$", lemma) else _s_form(lemma))
    if not any(form.endswith("ing") for form in irregular):
        forms.append(re.sub("(?<=[^eoy])e$", "", lemma) + "ing" if lemma != "be" else "being")
    # Forms such as `shown` and `learnt` stand beside a regular past tense.
    if all(form.endswith(("n", "t")) for form in irregular):
        forms.append(re.sub("(?<=[^aeiou])y$", "i", lemma).removesuffix("e") + "ed")
    return forms


def _adjective_forms(lemma: str, irregular: Sequence[str], headwords: Headwords) -> list[str]:
    """Make an adjective's regular comparative and superlative, and its adverb in -ly."""
    stem = re.sub("(?<=[^aeiou])y$", "i", lemma)
    degrees = [] if irregular else [stem.removesuffix("e") + ending for ending in ("er", "est")]
    adverbs = [f"{stem}ly", f"{lemma}ally", re.sub("le$", "ly", lemma)]
    # `number` and `owner` only look like comparatives.
    return [
        *(f for f in degrees if f not in headwords["noun"] and f not in headwords["verb"]),
        *(form for form in adverbs if form in headwords["adverb"]),
    ]


@register
class WordNet(Lexicon):
    name = "wordnet"
    language = "en"
    file = "WNdb-3.0.tar.gz"
    has = ("forms", "definitions", "synonyms", "antonyms", "hypernyms")

    def entries(self, path: Path) -> Iterator[Entry]:
        """Yield an entry for each word of each synset in WordNet's archive."""
        files = _database_lines(path)
        headwords = {
            word_class: {line.partition(" ")[0] for line in files[f"index.{tag}"]}
            for tag, word_class in WORD_CLASSES.items()
        }
        for tag, word_class in WORD_CLASSES.items():
            try:
                synsets = _synsets(files[f"data.{tag}"], files[f"index.{tag}"])
                irregular = _irregular_forms(files[f"{tag}.exc"])
                yield from _entries(synsets, irregular, word_class, headwords)
            except (ValueError, LookupError) as error:
                raise UserError(
                    f"{path}: data.{tag} or index.{tag} is damaged ({error!r}). Fetch it again."
                ) from error


def _database_lines(path: Path) -> dict[str, list[str]]:
    """Read the lines of WordNet's database files, without their indented licence text."""
    files = {}
    with open_archive(path) as entries:
        for entry in entries:
            if entry.file_name in MEMBERS:
                with entry.open() as stream:
                    lines = stream.read().decode().splitlines()
                files[entry.file_name] = [line for line in lines if line[:1].strip()]
    if missing := [name for name in MEMBERS if name not in files]:
        raise UserError(
            f"{path}: it has no {missing[0]}. Use Princeton's whole release, WordNet-3.0.tar.gz, "
            "under this name."
        )
    return files


def _synsets(data: list[str], index: list[str]) -> dict[str, Synset]:
    """Parse the synsets of one word class, keyed by their offset in its data file.

    Links and sense numbers stay within a class: the verb dog is a first sense just as the noun is.
    """
    offsets = {fields[0]: fields[-int(fields[2]) :] for fields in map(str.split, index)}
    synsets = {}
    for line in data:
        head, _, gloss = line.partition("|")
        offset, _, kind, count, *rest = head.split()
        # An adjective can have its position after it: galore(ip).
        words = [word.partition("(")[0] for word in rest[: 2 * int(count, 16) : 2]]
        synset = synsets[offset] = Synset(
            [(word.replace("_", " "), offsets[word.lower()].index(offset) + 1) for word in words],
            [],
            [],
            EXAMPLES.sub("", gloss).strip("; "),
        )
        for symbol, target, place, target_place in _POINTER.findall(head):
            if symbol == "!":
                synset.antonyms.append((int(place, 16) - 1, target, int(target_place, 16) - 1))
            # Adjectives have no hypernyms, but a satellite's head is one in all but name.
            elif symbol != "&" or kind == "s":
                synset.hypernyms.append(target)
    return synsets


def _irregular_forms(lines: list[str]) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for line in lines:
        form, *lemmas = (word.replace("_", " ") for word in line.split())
        for lemma in lemmas:
            if lemma != form:
                forms[lemma].append(form)
    return forms


def _entries(
    synsets: dict[str, Synset], irregular: dict[str, list[str]], word_class: str, known: Headwords
) -> Iterator[Entry]:
    forms = cache(lambda lemma: english_forms(lemma, word_class, irregular.get(lemma, ()), known))
    for synset in synsets.values():
        broader = [word for offset in synset.hypernyms for word in synsets[offset].words]
        hypernyms = tuple([word for word, _ in broader])
        senses = tuple([word for word in (*broader, *synset.words) if word[1] > 1])
        rated = [(word, TOP_RATING) for word, _ in synset.words]
        for place, (headword, _) in enumerate(synset.words):
            opposites = [synsets[at].words[i] for own, at, i in synset.antonyms if own == place]
            yield Entry(
                headword,
                word_class,
                forms=forms(headword),
                definitions=(synset.definition,),
                synonyms=(*rated[:place], *rated[place + 1 :]),
                antonyms=tuple([word for word, _ in opposites]),
                hypernyms=hypernyms,
                senses=(*opposites, *senses) if opposites else senses,
            )
