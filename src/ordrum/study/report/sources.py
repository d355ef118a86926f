"""The report's section on each input's origin and licence, and on the software's versions."""

from collections.abc import Iterator
from typing import Any

import ordrum
from ordrum.io.downloads.sources import SOURCES
from ordrum.io.files import read_json
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import Block, Folded, ReportTable
from ordrum.study.report.contents import Contents, file_names, grouped
from ordrum.study.report.inputs import Statistics
from ordrum.study.report.training import Records

_WIKIPEDIA = "Wikipedia’s contributors", "CC BY-SA 4.0"
_OWN = "Given by the study", "not known to ordrum"
_SAOL = "Svenska Akademien", "none known; do not redistribute"
_MADE_UP = "Generated for the demo", "that of ordrum"
_FROM_GENSIM = ("questions-words.txt", "wordsim353.tsv")
"""The test sets that the demo copies from gensim, which are real and not made up."""

SourceRow = tuple[str, str, str, str]
"""A row of the table of inputs: the kind of input, its files, its credit and its licence."""


def source_section(
    layout: Layout, contents: Contents, corpora: Statistics, records: Records
) -> list[Block]:
    rows = [*_texts(contents, corpora), *_downloads(contents), *_own(layout, contents)]
    rows += dict.fromkeys(_encoders(records))
    blocks: list[Block] = [
        ReportTable("sources", "Inputs", ["Input", "Files", "Credit", "Licence"], rows)
    ]
    if fetched := [
        SOURCES[name] for name in contents.sources if name not in contents.replaced_sources
    ]:
        addresses = [[source.file, source.url] for source in fetched]
        table = ReportTable(
            "addresses", "Where the downloads are published", ["File", "Address"], addresses
        )
        blocks.append(Folded("Addresses", [table]))
    return [*blocks, _versions(records)]


def _texts(contents: Contents, corpora: Statistics) -> Iterator[SourceRow]:
    for name, facts in corpora.items():
        if dump := facts.get("dump"):
            yield f"Corpus {name}", f"{dump['wiki']}, dump of {dump['date']}", *_WIKIPEDIA
            continue
        files = file_names(*contents.study.get("corpora", {}).get(name, {}).get("files", []))
        if contents.demo and facts["pages"]["kept"]:
            yield (
                f"Corpus {name}",
                files,
                "Wikipedia’s contributors, as excerpted in gensim",
                "CC BY-SA",
            )
        else:
            yield f"Corpus {name}", files, *(_MADE_UP if contents.demo else _OWN)


def _downloads(contents: Contents) -> Iterator[SourceRow]:
    replaced = {
        name: file
        for name, file in contents.replaced_sources.items()
        if not (contents.demo and name in _FROM_GENSIM)
    }
    used = [SOURCES[name] for name in contents.sources if name not in replaced]
    for terms, sources in grouped(used, lambda source: (source.credit, source.licence)).items():
        yield "Published data", ", ".join(source.file for source in sources), *terms
    if contents.demo and replaced:
        yield "Stand-ins", ", ".join(replaced), *_MADE_UP
    else:
        yield from (
            (f"In place of {name}", file_names(file), *_OWN) for name, file in replaced.items()
        )


def _own(layout: Layout, contents: Contents) -> Iterator[SourceRow]:
    study = contents.study
    for name in dict.fromkeys(graph for _, graph in contents.graphs):
        graph = study.get("graphs", {}).get(name, {})
        if listed := file_names(*map(graph.get, ("file", "mythes", "unimorph"))):
            yield f"Graph {name}", listed, *_OWN
        if graph.get("saol_html"):
            pages = f"saved pages of SAOL: {file_names(graph['saol_html'])}"
            yield f"Graph {name}", pages, *(_MADE_UP if contents.demo else _SAOL)
        if graph.get("saol_scrape"):
            yield f"Graph {name}", f"entries of SAOL from {graph['saol_scrape']['url']}", *_SAOL
    for name, test in study.get("tests", {}).items():
        files = [test[key] for key in ("pairs", "analogies", "oracle", "saldo")]
        yield f"Test set {name}", file_names(*files, *(test["annotated"] or [])), *_OWN
    for name, data in study.get("ner", {}).get("data", {}).items():
        yield f"NER data {name}", file_names(data["train"], data["dev"], data["test"]), *_OWN
    for name, vectors in study.get("vectors", {}).items():
        record = read_json(layout.store_record.at(name))
        yield (
            f"Vectors {name}",
            f"{file_names(vectors['file'], record['member'])}: {_size(record)}",
            *_OWN,
        )


def _encoders(records: Records) -> Iterator[SourceRow]:
    for about in (run["encoder"] for runs in records.values() for run in runs if "encoder" in run):
        files = f"{about['name']}, revision {about['revision']}"
        yield "Encoder", files, "See its model card", about["licence"] or _OWN[1]


def _size(record: dict[str, Any]) -> str:
    return (
        f"{record['words']:,} words, {record['dim']} dimensions, SHA-256 {record['sha256'][:16]}…"
    )


def _versions(records: Records) -> ReportTable:
    used = {pair for runs in records.values() for run in runs for pair in run["versions"].items()}
    by_name = grouped(sorted(used | {("ordrum", ordrum.__version__)}), lambda pair: pair[0])
    rows = [
        [name, ", ".join(version for _, version in pairs)]
        for name, pairs in by_name.items()
        if name != "code"
    ]
    return ReportTable(
        "versions",
        "Software",
        ["Program", "Version"],
        rows,
        "As recorded in training." if used else "",
    )
