"""Formats that ordrum knows and doesn't read, so that none is taken for plain text."""

import re
from pathlib import Path

from ordrum.errors import UserError

_EXPORT = "Export its text as UTF-8."
_TABLE = "Save it as CSV, JSON Lines or Parquet."
_UNPACK = "Unpack it, and name what it held."
_LEAVE_OUT = "Leave it out, with a pattern such as texts/*.txt."

# Its name, its suffixes, how it starts, and the advice.
UNSUPPORTED = [
    ("PDF", ".pdf", r"%PDF-\d", "Extract its text first, as with pdftotext."),
    ("RTF", ".rtf", r"\{\\rtf\d", "Save it as .docx or as UTF-8 text."),
    ("PostScript", ".ps .eps", "%!PS", _EXPORT),
    ("an old Word file", ".doc", None, "Save it as .docx."),
    ("an Excel file of another kind than .xlsx", ".xls .xlsb .xlsm", None, "Save it as .xlsx."),
    ("OpenDocument text", ".odt .fodt", None, "Save it as .docx."),
    ("a presentation", ".ppt .pptx .odp", None, _EXPORT),
    ("an Apple iWork file", ".pages .numbers", None, "Export it as .docx or .xlsx."),
    ("an e-book", ".epub .mobi .azw3 .djvu", None, _EXPORT),
    ("a web archive", ".warc .wet .mht .mhtml .webarchive", r"WARC/\d\.\d", _EXPORT),
    ("e-mail", ".eml .mbox .msg", None, _EXPORT),
    ("LaTeX", ".tex", None, _EXPORT),
    ("subtitles", ".srt .vtt", r"WEBVTT\s|1\n\d\d:\d\d:\d\d,\d{3} --> ", _EXPORT),
    ("a notebook", ".ipynb", None, _LEAVE_OUT),
    ("a database", ".sqlite .db", "SQLite format 3\0", _TABLE),
    ("a data file", ".feather .arrow .pkl .pickle .rds .rdata .sav .dta .npy .npz", None, _TABLE),
    ("a 7z, RAR or Zstandard archive", ".7z .rar .zst", None, _UNPACK),
    ("a picture", ".png .jpg .jpeg .gif .tif .tiff .webp .svg", None, _LEAVE_OUT),
    ("a style sheet or script", ".css .js", None, _LEAVE_OUT),
    (
        "a zip archive under another name",
        "",
        "PK\x03\x04",
        "Give it its suffix: .zip, .docx, .xlsx.",
    ),
]
_BY_SUFFIX = {suffix: kind for kind in UNSUPPORTED for suffix in kind[1].split()}
_SIGNATURES = re.compile("|".join(f"({signature or '(?!)'})" for _, _, signature, _ in UNSUPPORTED))


def refuse_unsupported(path: Path, suffix: str, start: str) -> None:
    """Raise the error that names the file's format, if its suffix or its start is a known one."""
    found = _SIGNATURES.match(start)
    if kind := _BY_SUFFIX.get(suffix) or (found and UNSUPPORTED[(found.lastindex or 1) - 1]):
        hint = "" if found else " If it is plain text, set `format` to `text`."
        raise UserError(f"{path}: this is {kind[0]}, which ordrum doesn't read. {kind[3]}{hint}")
