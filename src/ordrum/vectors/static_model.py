"""Writing vectors as a static model of model2vec, which sentence-transformers also loads."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from model2vec import StaticModel
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from ordrum.corpus.tokens import tokenise
from ordrum.errors import UserError
from ordrum.io.files import replacing_together
from ordrum.text.policy import TextPolicy
from ordrum.vectors.embedding import add_whitened, policy_for_texts, rows_of
from ordrum.vectors.shrinking import most_frequent

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

UNKNOWN = "[UNK]"
SPELLED_NUMBERS = 2100
"""The numbers below this get a token of their own, since the tokenizer can't spell them out."""
_MATRIX = "model.safetensors"
_MARK = "exported_by_ordrum"
"""The key in `config.json` that lets a later export replace the folder's files."""
_LETTERS = r"\p{L}[\p{L}\p{M}]*"
_PART = r"[\p{L}\p{Nd}][\p{L}\p{M}\p{Nd}\x{200c}\x{200d}]*"


def write_model2vec(vectors: "Vectors", folder: Path) -> None:
    """Write the folder. Weights and whitening are folded into the rows, which are only averaged."""
    most_frequent(vectors, None)
    policy = replace(policy_for_texts(vectors), phrases=False)
    # With a row of zeros, an unknown word changes no direction where a reader doesn't skip it.
    known = [word for word in vectors.words if word != UNKNOWN]
    numbers = [text for text in map(str, range(SPELLED_NUMBERS)) if text not in vectors.rows]
    tokens = tokenise([[], *([word] for word in known), *numbers], policy)
    tokenizer = _tokenizer([UNKNOWN, *known, *numbers], policy)
    matrix = np.zeros((1 + len(known) + len(numbers), vectors.matrix.shape[1]), np.float32)
    add_whitened(vectors, tokens, rows_of(vectors, tokens), matrix)
    model = StaticModel(matrix, tokenizer, {_MARK: True}, normalize=True, max_length=None)
    with replacing_together(folder / "config.json") as scratch:
        model.save_pretrained(scratch)
        # The model card would claim a licence and a teacher, and the matrix be its owner's alone.
        (scratch / "README.md").unlink(missing_ok=True)
        shutil.copymode(scratch / "config.json", scratch / _MATRIX)
        taken = [file.name for file in scratch.iterdir() if (folder / file.name).exists()]
        config = folder / "config.json"
        if taken and not (config.exists() and _MARK.encode() in config.read_bytes()):
            raise UserError(f"{folder}: its {taken[0]} would be lost. Give another folder.")


def _tokenizer(words: list[str], policy: TextPolicy) -> Tokenizer:
    """Make a tokenizer of whole words that comes close to a text policy."""
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, UNKNOWN))
    steps: list[normalizers.Normalizer] = [normalizers.NFC()]
    if policy.recipe != "tokenised":
        steps.append(normalizers.Replace("’", "'"))
    if policy.fold_case("I") == "ı":
        steps += [normalizers.Replace("I", "ı"), normalizers.Replace("İ", "i")]
    if policy.ignores_case:
        steps.append(normalizers.Lowercase())
    tokenizer.normalizer = normalizers.Sequence(steps)
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_pattern(policy)), "removed", invert=True)
    return tokenizer


def _pattern(policy: TextPolicy) -> str:
    """Return the pattern of a token, for Oniguruma."""
    if policy.recipe == "thesis":
        return rf"{_LETTERS}|\p{{Nd}}+"
    if policy.recipe == "fasttext":
        return r"""['".,()!?-]|[0-9]+|[^\s'".,()!?;:=*|«0-9-]+"""
    if policy.recipe == "words":
        elides = len(policy.tokens("d'hora")) > 1 and policy.language != "und"
        marks = "-:·" if elides else "-:·'"
        return rf"{_PART}(?:(?:[{marks}]|(?<=\d)[.,](?=\d)){_PART})*"
    return r"\S+"
