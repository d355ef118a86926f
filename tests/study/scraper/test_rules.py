import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from time import monotonic

from saol_site import WORDS, SaolSite, noun, page

from ordrum.study.demo.files import SUPERSIM
from ordrum.study.job import content_digest
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.report import report
from ordrum.study.schema.study import Study

SNAKEFILE = Path(__file__).parents[3] / "Snakefile"
CORPUS = {"language": "sv", "files": ["text.txt"], "min_count": 1}


def test_only_a_graph_that_asks_is_scraped_and_only_for_swedish():
    graphs = {
        "asks": {"relation": "definition", "saol_scrape": True},
        "declines": {"relation": "definition", "saol_scrape": False},
    }
    corpora = {"sv": CORPUS, "en": CORPUS | {"language": "en"}}

    def fetched(**keys):
        plan = Plan(Study(name="a", corpora=corpora, graphs=graphs, evaluate=[], **keys))
        return {job.name for job in report(plan).with_upstream() if job.needs_network}

    assert [name for name in fetched() if "scrape" in name] == ["saol_scrape.sv.asks"]
    assert "download.saol14-faksimil.jsonl" in fetched()
    models = {"pelp": {"graphs": ["definition"], "corpora": ["sv"]}}
    assert not [name for name in fetched(models=models) if "saol" in name]


def test_a_folder_is_judged_by_the_content_of_its_pages(tmp_path):
    digests = []
    for name, text in [("a.html", "a"), ("a.html", "a"), ("a.css", "a"), ("a.html", "b")]:
        (tmp_path / name).write_text(text)
        digests.append(content_digest(tmp_path, tmp_path / ".notes"))
    assert digests[0] == digests[1] == digests[2] != digests[3]


def test_the_workflow_merges_scraped_and_saved_pages_at_the_real_pace(tmp_path):
    rows = [
        {"normaliserat_ord": word, "ord": word, "ordkl": "s.", "text": "+en", "subnr": word}
        for word in ("hund", "kalv")
    ]
    (tmp_path / "saol.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "text.txt").write_text("en hund och en valp\n")
    (tmp_path / "rated.tsv").write_text("katt\tråtta\t3\n")
    (tmp_path / "sparade sidor").mkdir()
    (tmp_path / "sparade sidor/valp.html").write_text(page(noun(*WORDS["valp"][0])))
    edges, stamps = "results/a/graphs/sv/both.tsv", []
    with SaolSite() as site:
        site.on_request = lambda: stamps.append(monotonic())
        sources = {"saol_html": "sparade sidor/", "saol_scrape": {"url": site.url}}
        study = {
            "name": "a",
            "sources": {"saol14-faksimil.jsonl": "saol.jsonl"}
            | dict.fromkeys(SUPERSIM.values(), "rated.tsv"),
            "corpora": {"sv": CORPUS},
            "graphs": {"both": {"relation": "definition", **sources}},
            "evaluate": [],
        }
        (tmp_path / "study.yaml").write_text(json.dumps(study))
        options = ["-s", SNAKEFILE, "--configfile", "study.yaml", "-c1", "--", edges]
        subprocess.run([sys.executable, "-m", "snakemake", *options], cwd=tmp_path, check=True)
    assert site.asked == ["robots", "hund"]
    assert all(later - earlier >= 1 for earlier, later in pairwise(stamps))
    assert (tmp_path / edges).read_text().splitlines()[1:] == [
        "hund\tword\tvalp\tcontext\t1",
        "valp\tword\thund\tcontext\t1",
    ]
    assert list((tmp_path / "resources/saol").glob("127.0.0.1_*.sqlite"))
