"""The jobs that build graphs."""

from pathlib import Path

from ordrum.graphs.rated_pairs import rated_pair_downloads
from ordrum.graphs.settings import ScrapeSettings
from ordrum.io.downloads.address import fingerprint
from ordrum.registry import LEXICONS, RELATIONS
from ordrum.study.job import Address
from ordrum.study.plan.corpora import store_vectors, stored_corpus
from ordrum.study.plan.downloads import STAGE, download_cost, own_file, source_file, with_files
from ordrum.study.plan.job import Job, call, planned, scripts
from ordrum.study.plan.plan import VECTORS_PREFIX, Plan
from ordrum.study.stored import StoredCorpus, StoredVectors


@planned
def saol_scrape(plan: Plan, corpus: str, graph: str) -> Job:
    settings = plan.study.all_graphs[graph]
    assert settings.saol_scrape and settings.relation
    return Job(
        call(
            scripts.saol_scrape.main,
            saol=source_file(plan, LEXICONS["saol"].file),
            words=_words(plan, corpus),
            relation=settings.relation,
            url=Address(settings.saol_scrape.url),
            site=fingerprint(settings.saol_scrape.url),
            service=settings.saol_scrape.service,
            answers=plan.layout.saol_answers,
        ),
        STAGE,
        {"archive": plan.layout.scraped.at(corpus, graph)},
        cost=download_cost,
        needs_network=True,
    )


@planned
def lexicon(plan: Plan, lexicon: str) -> Job:
    """Plan the job that parses a lexicon once, for all the graphs and corpora that need it."""
    return Job(
        call(scripts.lexicon.main, name=lexicon, file=source_file(plan, LEXICONS[lexicon].file)),
        "Graphs",
        {"entries": plan.layout.entries.at(lexicon)},
        code=[LEXICONS[lexicon]],
    )


@planned
def graph(plan: Plan, corpus: str, graph: str) -> Job:
    settings, language, layout = plan.study.all_graphs[graph], plan.language(corpus), plan.layout
    # The demo's lexicons are read in less time than a job takes to start.
    chosen = settings.chosen_lexicons(language)
    parsed = [] if plan.study.demo else chosen
    downloads = [LEXICONS[name].file for name in chosen if name not in parsed]
    if settings.lexicon_relation:
        downloads += rated_pair_downloads(language)
    relations = [RELATIONS[settings.relation]] if settings.relation else []
    # A graph from lexicons leaves out the built-in test sets anyway.
    tests = [task for task in plan.rated_pairs(corpus) if task.is_own or settings.file]
    scraped = saol_scrape(plan, corpus, graph).made("archive") if settings.saol_scrape else None
    is_asked_for = graph in plan.study.graphs or any(
        graph in model.graphs for model in plan.study.models.values()
    )
    return Job(
        call(
            scripts.graph.main,
            name=graph,
            # Without the site's address, which only the scraper needs.
            settings=settings.model_copy(update={"saol_scrape": scraped and ScrapeSettings()}),
            words=_words(plan, corpus),
            downloads={name: source_file(plan, name) for name in downloads},
            lexicons={name: lexicon(plan, name).made("entries") for name in parsed},
            scraped=scraped,
            tests=[table for task in tests for table in with_files(plan, task).tables],
            # A small corpus may have no edge of a graph that only a preset asked for.
            may_be_empty=not is_asked_for,
        ),
        "Graphs",
        {
            "edges": layout.edges.at(corpus, graph),
            "statistics": layout.graph_statistics.at(corpus, graph),
        },
        code=[*relations, *map(LEXICONS.__getitem__, settings.all_lexicons(language))],
        also_reads=[own_file(plan, Path(file)) for _, file in settings.own_files()],
    )


def edge_lists(plan: Plan, corpus: str, model: str) -> dict[str, Path]:
    return {name: graph(plan, at, name).made("edges") for at, name in plan.graphs_of(corpus, model)}


def _words(plan: Plan, corpus: str) -> StoredCorpus | StoredVectors:
    if not corpus.startswith(VECTORS_PREFIX):
        return stored_corpus(plan, corpus)
    store = store_vectors(plan, corpus.removeprefix(VECTORS_PREFIX)).made("store")
    return StoredVectors(store, plan.policy(corpus))
