"""Resolving `latest` or a date to one dump, whose list of files is saved."""

import logging
from pathlib import Path

from filelock import FileLock

from ordrum.errors import UserError
from ordrum.sources.address import join_url, public
from ordrum.sources.download import mirror_folder
from ordrum.sources.http import HttpError, UnreachableError
from ordrum.sources.locations import cache_errors_explained
from ordrum.sources.transfer import sidecar
from ordrum.wikipedia.dump import Dump
from ordrum.wikipedia.server import DumpServer

logger = logging.getLogger(__name__)


@cache_errors_explained()
def choose_dump(server: DumpServer, when: str, downloads: Path, mirror: str | None) -> Dump:
    try:
        newest = server.latest() if when == "latest" else None
        date = newest.date if newest else when
        shared = downloads / f"{server.wiki}-{date}.json"
        downloads.mkdir(parents=True, exist_ok=True)
        # The first list stays, so that a date means the same files in every study.
        with FileLock(sidecar(shared, "lock")):
            if not shared.exists():
                dump = newest or _from_mirror(server, shared.name, mirror) or server.dated(date)
                dump.write(shared)
    except UnreachableError as error:
        known = sorted(path.stem[-10:] for path in downloads.glob(f"{server.wiki}-*-??-??.json"))
        raise UserError(
            f"Could not look up the dumps of {server.wiki}. {error} Without a network, set "
            "`wikipedia` to a date, and `mirror` (outside a study, ORDRUM_MIRROR) to the downloads "
            "of a machine that has fetched it."
            + (f" Used here before: {', '.join(known)}." if known else "")
        ) from None
    dump = Dump.read(shared)
    details = f"{dump.layout} layout, files: {len(dump.files)}"
    logger.info("%s: the dump of %s (%s).", dump.wiki, dump.date, details)
    return dump


def _from_mirror(server: DumpServer, name: str, mirror: str | None) -> Dump | None:
    if not mirror:
        return None
    if "://" not in mirror:
        copy = mirror_folder(mirror) / name
        return Dump.read(copy) if copy.is_file() else None
    url = join_url(mirror, name)
    try:
        return Dump.model_validate_json(server.client.get(url).content)
    except HttpError as error:
        logger.warning("%s: asking the dump server. The mirror failed: %s", name, error)
    except ValueError:
        logger.warning("%s is no list of a dump's files. Asking the dump server.", public(url))
    return None
