"""Makes folder.tar.xz: a user's folder as release 0.1.0 leaves it.

    git worktree add ../ordrum-0.1.0 ff27b09
    python tests/workflow/release_0_1_0/make.py ../ordrum-0.1.0

The hosts are made up. The tests' loopback servers answer for them, as proxies.
"""

import gzip
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from random import Random

STUDY = """\
name: s
mirror: http://mirror.test
corpora:
  own: {language: sv, files: [text.txt], min_count: 2}
  wiki:
    {language: sv, wikipedia: latest, max_tokens: 300, min_count: 1,
     dump_mirror: "http://dumps.test"}
graphs:
  pages: {relation: definition, saol_scrape: {url: "http://saol.test", service: html}}
models:
  pelp: {dim: 4, epochs: 2, subsample: 0, subwords: [3, 4], buckets: 50, graphs: [pages],
         corpora: [own]}
vectors:
  far: {language: sv, file: "http://files.test/far.vec.gz"}
evaluate: [supersim]
ner: {data: {own: {language: sv, train: "http://files.test/tagged.txt"}}, epochs: 1, repeats: 1}
baseline: far
sources:
"""
STUB = "from snakemake_interface_logger_plugins.base import LogHandlerBase as LogHandler"
CHECKPOINT = """
from pathlib import Path
from ordrum.train.checkpoint import Checkpoint
from ordrum.train.dispatch import read_text, train_model
from ordrum.train.settings import Settings

work = Path("results/s/work/training/own/pelp/seed1")
checkpoint = Checkpoint(work / "checkpoint.npz", "0.1.0", interval=0)
text = read_text(Path("results/s/corpora/own"))
train_model(text, [], Settings(dim=4, epochs=2, subsample=0), work / "scratch", checkpoint)
"""


def main(release):
    sys.path[:0] = [str(release / "src"), str(release / "tests")]
    from dump_site import DumpSite
    from loopback import Loopback
    from saol_site import SaolSite

    with tempfile.TemporaryDirectory() as name, Loopback() as files, SaolSite() as saol:
        folder = Path(name)
        # Snakemake loads every plug-in that is installed, and today's needs today's ordrum.
        stub = folder / ".stub/snakemake_logger_plugin_ordrum/__init__.py"
        stub.parent.mkdir(parents=True)
        stub.write_text(STUB)
        paths = os.pathsep.join([str(release / "src"), str(stub.parents[1])])

        def python(server, *arguments):
            proxies = {"http_proxy": server.url, "https_proxy": server.url, "no_proxy": ""}
            environment = os.environ | proxies | {"PYTHONPATH": paths}
            subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, check=True)

        write_inputs(folder, files)
        DumpSite(files, "legacy").publish("2026-08-01", pages=5)
        run = ["-m", "snakemake", "-s", release / "Snakefile", "--configfile", "study.yaml", "-c2"]
        python(files, *run, "fetch", "--omit-from", "saol_scrape")
        python(saol, *run)
        python(files, "-c", CHECKPOINT)
        pack(folder, Path(__file__).with_name("folder.tar.xz"), [name, release, sys.prefix])


def write_inputs(folder, server):
    from ordrum.demo.entities import ner_corpus
    from ordrum.demo.files import SUPERSIM
    from ordrum.demo.ratings import planted_pairs, supersim_table
    from ordrum.demo.text import swedish_text

    random = Random(1)
    text = swedish_text(random)[:30_000].rpartition(" ")[0] + " en hund och en valp" * 2
    (folder / "text.txt").write_text(text, "utf-8")
    pairs = [pair for pair in planted_pairs(random) if set(pair[:2]) != {"hund", "valp"}]
    parts = {"train": pairs[:20], "test": pairs[20:200]}
    for (task, part), name in SUPERSIM.items():
        (folder / name).write_text(supersim_table(random, task, parts[part]), "utf-8")
    sources = "".join(f"  {name}: {name}\n" for name in SUPERSIM.values())
    (folder / "study.yaml").write_text(STUDY + sources, "utf-8")

    tagged = "\n\n".join(ner_corpus(random, "train").split("\n\n")[:200])
    server.serve("/tagged.txt", tagged.encode())
    words = {word for pair in pairs for word in pair[:2] if " " not in word}
    serve_downloads(server, sorted(words.union(filter(str.islower, tagged.split()))), random)


def serve_downloads(server, words, random):
    """Serve random vectors for `words`, and a SAOL of two entries."""
    vectors = "".join(f"{word} {random.random():.2f} {random.random():.2f}\n" for word in words)
    server.serve("/far.vec.gz", gzip.compress(vectors.encode()))
    entries = [
        {"normaliserat_ord": word, "ord": word, "ordkl": "s.", "text": "+en", "subnr": word}
        for word in ("hund", "valp")
    ]
    server.serve("/saol14-faksimil.jsonl", "\n".join(map(json.dumps, entries)).encode())


def pack(folder, archive, private):
    def anonymous(member):
        file = folder / member.name
        content = file.read_bytes() if file.is_file() else b""
        for path in private:
            assert os.fsencode(path) not in content + member.linkname.encode(), (file, path)
        return member.replace(mtime=1_700_000_000, uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(archive, "w:xz") as packed:
        for part in sorted(folder.glob("[!.]*")):
            packed.add(part, part.name, filter=anonymous)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
