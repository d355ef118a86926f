import json
import subprocess
import sys
from pathlib import Path

from dump_site import DumpSite
from loopback import dead_address

from ordrum import Corpus

SNAKEFILE = Path(__file__).parents[3] / "Snakefile"
STUDY = """
name: mine
corpora:
  small: {{language: sv, wikipedia: latest, max_tokens: 500, min_count: 1, dump_mirror: "{url}"}}
  large: {{language: sv, wikipedia: latest, max_tokens: 9000, min_count: {min_count}}}
  dated: {{language: sv, wikipedia: 2026-08-01, min_count: 1}}
evaluate: []
"""
CORPORA = ["small", "large", "dated"]


def test_from_latest_to_corpora_and_next_month(server, tmp_path):
    folder = tmp_path / "på gång"
    folder.mkdir()

    def snakemake(*options, url=server.url, min_count=1):
        (folder / "study.yaml").write_text(STUDY.format(url=url, min_count=min_count))
        targets = [f"results/mine/corpora/{name}/ids.npy" for name in CORPORA]
        command = [sys.executable, "-m", "snakemake", *targets, "-s", SNAKEFILE, *options]
        command += ["--configfile", "study.yaml", "-c1"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    def dates():
        files = [folder / f"results/mine/corpora/{name}/statistics.json" for name in CORPORA]
        return [json.loads(file.read_text())["dump"]["date"] for file in files]

    site = DumpSite(server, "legacy")
    site.publish("2026-08-01", parts=3)
    snakemake("--dry-run")
    assert not server.requests

    shortfall = "asks for 9,000 tokens, but there are only 6,000"
    assert shortfall in snakemake()
    assert shortfall in (folder / "results/mine/logs/corpus.large.log").read_text()
    small = Corpus.load(folder / "results/mine/corpora/small")
    assert [small.words[index] for index in small.ids] == site.tokens[:500]
    assert site.sent == site.size

    site.publish("2026-09-01", layout="export")
    with dead_address() as nowhere:
        assert "Nothing to be done" in snakemake(url=nowhere)
        assert "wikipedia_" not in snakemake(url=nowhere, min_count=2)
    assert dates() == ["2026-08-01"] * 3

    snakemake("--forcerun", "wikipedia_date")
    assert dates() == ["2026-09-01", "2026-09-01", "2026-08-01"]
