"""Makes folder.tar.xz: a user's folder as release 0.2.0 leaves it, after a study and some Python.

    git worktree add ../ordrum-0.2.0 1a41723
    python tests/workflow/release_0_2_0/make.py ../ordrum-0.2.0

recorded.json, inside, holds what that release itself read from each file. The hosts are made up.
The tests' loopback servers answer for them, as proxies. The plots' PDFs are left out for size.
"""

import json
import os
import runpy
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from random import Random

HERE = Path(__file__).resolve().parent
SHARED = runpy.run_path(str(HERE.parent / "release_0_1_0/make.py"))
CHECKPOINT = "results/s/work/training/own/pelp/seed1/checkpoint.npz"
STUDY = """\
name: s
mirror: http://mirror.test
corpora:
  own: {language: sv, files: [talks.jsonl], min_count: 8}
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
contrasts:
  periods: {corpus: own, by: year, cuts: [2010], words: [musen, hund], pairs: [[musen, hund]]}
evaluate: [supersim]
baseline: far
report: {words: [], analogies: []}
sources:
"""


def main(release):
    sys.path[:0] = [str(release / "src"), str(release / "tests")]
    from dump_site import DumpSite
    from loopback import Loopback
    from saol_site import SaolSite

    with tempfile.TemporaryDirectory() as name, Loopback() as files, SaolSite() as saol:

        def run(server, *arguments):
            proxies = {"http_proxy": server.url, "https_proxy": server.url, "no_proxy": ""}
            environment = os.environ | proxies | {"PYTHONPATH": str(release / "src")}
            command = [sys.executable, "-m", "ordrum.cli.start", "study.yaml", *arguments]
            subprocess.run(command, env=environment, check=True)

        with chdir(name):
            write_inputs(files)
            DumpSite(files, "legacy").publish("2026-08-01", pages=5)
            run(files, "fetch", "--omit-from", "saol_scrape")
            run(saol)
            use_the_library()
            record()
            for plot in Path("results").rglob("*.pdf"):
                plot.unlink()
        SHARED["pack"](Path(name), HERE / "folder.tar.xz", [name, release, sys.prefix, Path.home()])


def write_inputs(server):
    from ordrum.study.demo.change import dated_text
    from ordrum.study.demo.ratings import supersim_table

    from ordrum.study.demo.files import SUPERSIM

    random = Random(1)
    talks = dated_text(random).splitlines()[::3]
    talks += [json.dumps({"year": 2000 + n, "text": f"En hund och {n} valp."}) for n in range(20)]
    Path("talks.jsonl").write_text("\n".join(talks), "utf-8")
    sources = "".join(f"  {name}: {name}\n" for name in SUPERSIM.values())
    Path("study.yaml").write_text(STUDY + sources, "utf-8")

    words = [
        "hund",
        "hunden",
        "häst",
        "hästen",
        "elev",
        "eleven",
        "penna",
        "pennan",
        "prov",
        "lada",
    ]
    pairs = [(a, b, "kind" if a[0] == b[0] else "none") for a in words for b in words if a < b]
    for (task, part), name in SUPERSIM.items():
        rated = pairs[:5] if part == "train" else pairs[5:]
        Path(name).write_text(supersim_table(random, task, rated), "utf-8")
    SHARED["serve_downloads"](server, words, random)


def use_the_library():
    from ordrum.training.checkpoint import Checkpoint
    from ordrum.training.edges import Edges
    from ordrum.training.loop import train

    import ordrum
    from ordrum.training.settings import Settings

    corpus = ordrum.Corpus.read("talks.jsonl", "sv", min_count=8, threads=1)
    corpus.save("corpus")
    Path("vectors").mkdir()
    graphs = [ordrum.Graph.from_pairs([("hund", "valp")])]
    plain = ordrum.train(corpus, preset="thesis", graphs=graphs, dim=4, subsample=0, threads=1)
    general = ordrum.train(corpus, dim=4, epochs=2, buckets=50, threads=1)
    for name in ("plain.vec", "plain.vec.gz", "plain.bin", "plain.bin.xz", "plain.npz"):
        plain.save(f"vectors/{name}")
    for name in ("general.vec.bz2", "general.bin", "general.npz"):
        general.save(f"vectors/{name}")
    axes = {"place": [["hund"], ["penna"]]}
    contrast = ordrum.contrast(
        corpus, by="year", cuts=[2010], top=2, show=["musen"], axes=axes, threads=1
    )
    contrast.save("contrast", figures=False)
    checkpoint = Checkpoint(Path(CHECKPOINT), "0.2.0", interval=0)
    train(corpus, Edges.none(), Settings(dim=4, epochs=2, subsample=0), checkpoint)


def record():
    from describe import DESCRIBERS, digest
    from ordrum.training.checkpoint import Checkpoint

    recorded = {name: describe(Path(name)) for name, describe in DESCRIBERS.items()}
    state, progress = Checkpoint(Path(CHECKPOINT), "0.2.0").load()
    recorded[CHECKPOINT] = {name: digest(array) for name, array in state.items()}
    recorded[CHECKPOINT]["passes"] = progress.passes
    Path("recorded.json").write_text(json.dumps(recorded), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
