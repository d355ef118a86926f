"""Sidecar files, which lie beside a .vec or .bin and hold what its format has no room for.

One has the text policy, without which a text would become other tokens after loading. The other
has the edges that shaped the vectors, without which scoring would count what a graph gave away.
"""

import hashlib
import io
import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ordrum.errors import UserError
from ordrum.io.files import EDGES_SUFFIX, POLICY_SUFFIX, replacing_together, write_json, write_text
from ordrum.text.policy import TextPolicy
from ordrum.vectors.formats import SIDECAR_SUFFIXES, find_sidecar, open_vectors

logger = logging.getLogger(__name__)

_FORMAT = 1
_DIGESTED_BYTES = 1 << 20
"""How much of a vector file is hashed to tie its sidecars to it. All of it would be slow."""
_LEXICON = "# lexicon "
"""The start of a line that names a lexicon in an edges file. No saved word has a space."""


@contextmanager
def replacing_vectors(path: Path) -> Iterator[Path]:
    """Yield a scratch path whose files then replace the vectors at `path` and their sidecars."""
    with replacing_together(path, [path.name + suffix for suffix in SIDECAR_SUFFIXES]) as folder:
        yield folder / path.name


def write_policy(beside: Path, policy: TextPolicy, vectors: Path) -> None:
    """Write the sidecar with the text policy, tied by a digest to the finished file `vectors`."""
    record = {"policy": policy.as_record(), "vectors": _digest(vectors)}
    write_json(Path(f"{beside}{POLICY_SUFFIX}"), record, _FORMAT)


def write_edges(beside: Path, fields: Mapping[str, Any]) -> None:
    """Write the sidecar with a row for each lexicon and edge in the fields of `Vectors`, if any."""
    words = fields["words"]
    rows = [f"{_LEXICON}{lexicon}\n" for lexicon in sorted(fields["lexicons"])]
    rows += (f"{words[a]}\t{words[b]}\n" for a, b in fields["edges"].tolist())
    rows += (f"{a}\t{b}\n" for a, b in fields["cut_edges"])
    if rows:
        write_text(Path(f"{beside}{EDGES_SUFFIX}"), "".join(rows))


def read_sidecars(vectors: Path) -> tuple[TextPolicy | None, Path | None]:
    """Return the text policy and the edges file that were saved with the vectors, or None."""
    edges = find_sidecar(vectors, EDGES_SUFFIX)
    if not (file := find_sidecar(vectors, POLICY_SUFFIX)):
        return None, edges
    with open_vectors(file) as stream:
        content = stream.read()
    try:
        record = json.loads(content)
        if record["format"] != _FORMAT:
            raise UserError(f"{file}: it has format {record['format']}. Upgrade ordrum.")
        policy, digest = TextPolicy(**record["policy"]), record["vectors"]
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{file}: the file is damaged. Copy it again, or delete it and give the vectors' "
            "`language`, `recipe`, `keep_case` and `phrases`."
        ) from error
    if digest == _digest(vectors):
        return policy, edges
    left = " and ".join(each.name for each in (file, edges) if each)
    logger.warning(
        f"{vectors} has changed since ordrum saved it, so it is read without {left}. Give what "
        "still holds as `language`, `recipe`, `keep_case`, `phrases` and `edges`."
    )
    return None, None


def _digest(vectors: Path) -> str:
    with open_vectors(vectors) as stream:
        return hashlib.sha256(stream.read(_DIGESTED_BYTES)).hexdigest()


def read_edges(path: Path | None, words: Sequence[str]) -> dict[str, Any]:
    """Read a file of edges as the fields `edges`, `cut_edges` and `lexicons` of `Vectors`."""
    edges, cut, lexicons, unknown = [], [], set(), 0
    if path:
        rows = {word: row for row, word in enumerate(words)}
        with open_vectors(path) as stream:
            for number, line in enumerate(io.TextIOWrapper(stream, "utf-8-sig"), 1):
                match [cell.strip(" \n") for cell in line.strip(" \t\n").split("\t")]:
                    case [""]:
                        pass
                    case [name] if name.startswith(_LEXICON):
                        lexicons.add(name.removeprefix(_LEXICON))
                    case [a, b] if a in rows and b in rows:
                        edges.append((rows[a], rows[b]))
                    case [a, b] if a in rows or b in rows:
                        cut.append([a, b])
                    case [_, _]:
                        unknown += 1
                    case _:
                        raise UserError(
                            f"{path}, line {number}: it is not two words with a tab between. Give "
                            f"the {EDGES_SUFFIX} file that ordrum wrote beside the vectors."
                        )
    if unknown:
        logger.warning(f"{path}: {unknown:,} edges have no word that was read, and are left out.")
    joined = np.array(edges, np.int64).reshape(-1, 2)
    return {"edges": joined, "cut_edges": cut, "lexicons": frozenset(lexicons)}
