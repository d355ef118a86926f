"""The parts of a user's URL that may be shown or saved. Any other part may hold a secret."""

import hashlib
import re
from urllib.parse import quote, unquote


def public(url: str) -> str:
    """Shorten a URL to its host and file name, `https://host/.../vectors.vec`, to hide secrets.

    A last segment without an extension is hidden too, since it may be the end of a base URL.
    """
    site, path = _split(url)
    name = quote(file_name(url))
    if "." not in name:
        return site
    return f"{site}/.../{name}" if unquote(path).count("/") > 1 else f"{site}/{name}"


def host(url: str) -> str:
    """Shorten a base URL, such as a mirror's, to its scheme, host and port, to hide secrets."""
    return _split(url)[0]


def file_name(url: str) -> str:
    """Return the last segment of a URL's path, decoded."""
    return unquote(_split(url)[1].rpartition("/")[2].partition(";")[0]).rpartition("/")[2]


def fingerprint(url: str) -> str:
    """A digest of the host and path, which tells addresses apart without revealing them."""
    return hashlib.sha256("".join(_split(url)).encode()).hexdigest()


def join_url(base: str, path: str) -> str:
    """Append a path to a base URL, and keep the base's query."""
    base, mark, query = base.partition("?")
    return f"{base.rstrip('/')}/{quote(path)}{mark}{query}"


def _split(url: str) -> tuple[str, str]:
    parts = re.fullmatch(r"(\w+://)?([^/?#]*)([^?#]*)(.*)", url, re.DOTALL)
    assert parts
    scheme, authority, path, query = parts.groups(default="")
    if "@" in path + query and re.search("[:@]", authority):
        # A password with an unescaped / ? or # could be anywhere in it.
        return f"{scheme}...", ""
    return scheme + authority.rpartition("@")[2], path
