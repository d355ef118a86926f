from ordrum.corpus.wikipedia.server import _files_in_sums


def test_files_of_one_page_stand_among_the_others_by_page_and_revision():
    ranges = ["p1p9", "p10r9r80", "p10r100r700", "p10r701p99r5", "p100p200"]
    names = [f"svwiki-2026-01-01-{pages}.xml.bz2" for pages in ranges]
    sums = "".join(f"{'0' * 64}  {name}\n" for name in reversed(names))
    assert [file.name for file in _files_in_sums(sums)] == names
