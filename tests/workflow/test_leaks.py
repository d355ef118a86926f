"""Test pairs stay out of graphs, and secrets out of all that a run shows or writes."""

from workflow_cases import rows


def test_a_relation_leaves_out_supersims_pairs_when_nothing_is_scored(built):
    with built.editing() as study:
        del study["tests"], study["models"]["tuned"]["tune"]
    built.run("results/s/graphs/big/compound.tsv")
    assert built.ran == {"graph.big.compound"}
    pairs = {(row["a"], row["b"]) for row in rows(built.results / "graphs/big/compound.tsv")}
    assert ("hundvalp", "hund") in pairs and ("hundvalp", "valp") not in pairs


def test_no_secret_in_a_path_is_shown_or_written(fresh, server):
    url = server.serve("/hemlig1/other.vec", (fresh.folder / "other.vec").read_bytes())
    study = {
        "name": "s",
        "mirror": f"{server.url}/hemlig2",
        "vectors": {"far": {"language": "sv", "file": url}},
        "evaluate": [],
    }
    fresh.write(study)
    shown = fresh.run("--printshellcmds")
    assert f"{server.url}/.../other.vec" in shown
    assert (fresh.results / "report-files/sources.tex").exists()

    # The server has none of these, so each address is part of a failure.
    wiki = {"language": "sv", "wikipedia": "latest", "dump_mirror": f"{server.url}/hemlig3"}
    pages = {"relation": "definition", "saol_scrape": {"url": f"{server.url}/hemlig4"}}
    pages["saol_scrape"]["service"] = "html"
    fresh.write(
        study
        | {
            "corpora": {"wiki": wiki, "own": {"language": "sv", "files": ["få ord.txt"]}},
            "graphs": {"pages": pages},
            "ner": {"data": {"own": {"language": "sv", "train": f"{server.url}/hemlig5/a.txt"}}},
        }
    )
    shown += fresh.run("fetch", "--keep-going", fails=True)

    asked = {request.path.split("/")[1] for request in server.requests}
    assert asked >= {f"hemlig{number}" for number in range(1, 6)}
    assert "hemlig" not in shown
    files = [file for file in fresh.folder.rglob("*") if file.is_file()]
    leaks = [file for file in files if b"hemlig" in bytes(file) + file.read_bytes()]
    assert leaks == [fresh.folder / "study.yaml"]
