"""The files that a corpus reads, out of those that its patterns match."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ordrum.corpus.formats.archive import member_digests, unpacked_path
from ordrum.corpus.formats.outputs import Outputs, tell_skipped
from ordrum.io.patterns import content_digest, tell_copies, unique_matches, without_copies


def text_files(
    patterns: Iterable[str], expected: Collection[Path] = (), excluded: Collection[Path] = ()
) -> list[Path]:
    """Find the files of some patterns, without copies and without ordrum's own files.

    The latter are skipped even if they are named, since that is how a shell passes on a pattern.
    """
    outputs = Outputs()
    is_output = {file: outputs.has(file) for file in unique_matches(patterns, expected, excluded)}
    tell_skipped([file for file in is_output if is_output[file]])
    files = without_copies([file for file in is_output if not is_output[file]])
    copies = _unpacked_copies(files)
    tell_copies(copies)
    return [file for file in files if file not in copies]


def _unpacked_copies(files: list[Path]) -> dict[Path, Path]:
    """Find the text that lies both in an archive and in the file or folder of the same name.

    The archive is the copy if all of it is there. Otherwise the files that it has are.
    """
    archives = {place.absolute(): file for file in files if (place := unpacked_path(file))}
    unpacked: dict[Path, list[Path]] = {}
    for file in files if archives else ():
        for place in archives.keys() & {file.absolute(), *file.absolute().parents}:
            unpacked.setdefault(archives[place], []).append(file)
    copies: dict[Path, Path] = {}
    for archive, candidates in unpacked.items():
        packed = set(member_digests(archive).values())
        digests = {file: content_digest(file) for file in candidates}
        if packed <= set(digests.values()):
            copies[archive] = unpacked_path(archive) or archive
        else:
            copies |= {file: archive for file in candidates if digests[file] in packed}
    return copies
