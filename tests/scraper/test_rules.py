import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from time import monotonic

from saol_site import WORDS, SaolSite, noun, page

from ordrum.study.plan.plan import Plan
from ordrum.study.schema.study import Study

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"
CORPUS = {"language": "sv", "files": ["text.txt"], "min_count": 1}


def test_only_a_graph_that_asks_is_scraped_and_only_for_swedish():
    graphs = {
        "asks": {"relation": "definition", "saol_scrape": True},
        "declines": {"relation": "definition", "saol_scrape": False},
    }
    corpora = {"sv": CORPUS, "en": CORPUS | {"language": "en"}}
    plan = Plan(Study(name="a", corpora=corpora, graphs=graphs))
    assert plan.graphs.fetched == ["results/a/work/saol/sv/asks.zip"]
    assert "saol14-faksimil.jsonl" in plan.graphs.sources
    models = {"pelp": {"graphs": ["definition"]}}
    assert not Plan(Study(name="a", corpora=corpora, graphs=graphs, models=models)).graphs.fetched


def test_a_folder_is_judged_by_the_content_of_its_pages(tmp_path):
    def digest():
        graphs = {"pages": {"relation": "compound", "saol_html": tmp_path}}
        return Plan(Study(name="a", graphs=graphs)).graphs.digest("pages")

    digests = []
    for name, text in [("a.html", "a"), ("a.html", "a"), ("a.css", "a"), ("a.html", "b")]:
        (tmp_path / name).write_text(text)
        digests.append(digest())
    assert digests[0] == digests[1] == digests[2] != digests[3]


def test_the_workflow_merges_scraped_and_saved_pages_at_the_real_pace(tmp_path):
    rows = [
        {"normaliserat_ord": word, "ord": word, "ordkl": "s.", "text": "+en", "subnr": word}
        for word in ("hund", "kalv")
    ]
    (tmp_path / "saol.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "text.txt").write_text("en hund och en valp\n")
    (tmp_path / "sparade sidor").mkdir()
    (tmp_path / "sparade sidor/valp.html").write_text(page(noun(*WORDS["valp"][0])))
    edges, stamps = "results/a/graphs/sv/both.tsv", []
    with SaolSite() as site:
        site.on_request = lambda: stamps.append(monotonic())
        sources = {"saol_html": "sparade sidor/", "saol_scrape": {"url": site.url}}
        study = {
            "name": "a",
            "sources": {"saol14-faksimil.jsonl": "saol.jsonl"},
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
