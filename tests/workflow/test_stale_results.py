"""A result carries what it was made from, wherever its folder goes."""

import os
import shutil
import subprocess

import pytest

PLAIN = "results/s/vectors/big/plain/seed1.vec"
CORPUS = "results/s/corpora/big/ids.npy"


def assert_only_changes_count(place, target=PLAIN):
    assert place.due() == set()
    with place.editing() as study:
        study["models"]["plain"]["window"] = 2
    assert place.due(target) == {"train.big.plain.seed1"}


@pytest.mark.parametrize("option", ["-a", "-r"])
def test_a_copy_without_snakemakes_notes(built, unbroken, tmp_path, option):
    built.folder = tmp_path / "copy"
    built.folder.mkdir()
    subprocess.run(["cp", option, *unbroken.folder.glob("[!.]*"), built.folder], check=True)
    assert_only_changes_count(built)
    with (built.folder / "big.txt").open("a") as text:
        text.write("mer")
    assert built.due(PLAIN) == {"corpus.big", "train.big.plain.seed1"}


def test_a_copy_in_which_each_input_is_newer_than_its_outputs(built):
    shutil.rmtree(built.folder / ".snakemake")
    for file in built.results.rglob("*"):
        date = 2 * built.folder.stat().st_mtime - file.stat().st_mtime - 100_000
        os.utime(file, (date, date))
    assert built.due() == set()
    assert built.due(PLAIN, "--forcerun", "corpus") == {"corpus.big", "train.big.plain.seed1"}


def test_results_that_were_moved(built, tmp_path):
    scratch = {name: tmp_path / f"scratch {name}" for name in ("results", "resources")}
    for name, folder in scratch.items():
        (built.folder / name).rename(folder)
    with built.editing() as study:
        study["pathvars"] = {name: str(folder) for name, folder in scratch.items()}
    assert_only_changes_count(built, scratch["results"] / "s/vectors/big/plain/seed1.vec")


def test_a_setting_that_changes_again_and_again_trains_each_time(built):
    made = {(built.folder / PLAIN).read_bytes()}
    for window in (2, 3):
        with built.editing() as study:
            study["models"]["plain"]["window"] = window
        built.run(PLAIN)
        made.add((built.folder / PLAIN).read_bytes())
    assert len(made) == 3 and built.due(PLAIN) == set()


@pytest.mark.parametrize(
    ("moment", "due"),
    [("open corpus.big.log", set()), ("os.remove corpus.big.json", {"corpus.big"})],
    ids=["before its job", "during its job"],
)
def test_a_file_that_changes_after_planning(fresh, moment, due):
    text = fresh.folder / "big.txt"
    text.write_text("ord " * 9)
    fresh.run(CORPUS, FAULT=f"edit {moment}")
    set_aside = list(fresh.results.glob("corpora/big/*.outdated.*"))
    assert bool(set_aside) == bool(due)
    for file in set_aside:
        file.rename(file.with_name(file.name.replace(".outdated", "")))
    assert "tillagt" in (fresh.results / "corpora/big/vocabulary.tsv").read_text("utf-8")
    assert fresh.due(CORPUS) == due
    text.write_text("ord " * 9)
    assert fresh.due(CORPUS) == {"corpus.big"}


def test_no_file_of_old_settings_keeps_its_name(built):
    def files():
        names = {file.name for file in built.results.glob("vectors/big/plain/seed1.*")}
        policies = {f"{name}.policy.json" for name in names if name.endswith((".vec", ".bin"))}
        assert policies <= names
        return names - policies

    with built.editing() as study:
        study["models"]["plain"] |= {"subwords": [3, 4], "buckets": 100}
    built.run(PLAIN)
    assert files() == {"seed1.vec", "seed1.npz", "seed1.json", "seed1.bin"}

    with built.editing() as study:
        del study["models"]["plain"]["subwords"], study["models"]["plain"]["buckets"]
    (built.folder / "få ord.txt").write_bytes(b"")
    built.run("results/s/corpora/few/ids.npy", fails=True)
    assert files() == {f"seed1.outdated.{suffix}" for suffix in ("vec", "npz", "json", "bin")}
    assert (built.results / "evaluations/big/plain/seed1.outdated.json").exists()

    built.run(PLAIN)
    assert files() == {"seed1.vec", "seed1.npz", "seed1.json"}


def test_an_input_that_the_study_would_overwrite_delete_or_rename_is_refused(built):
    folder = built.results / "vectors/big/plain"
    for name in ("seed1.outdated.vec", "seed1.bin", "copy.vec"):
        shutil.copy(folder / "seed1.vec", folder / name)
    (built.folder / "link.vec").symlink_to(PLAIN)
    refused = [
        *(PLAIN, "link.vec", str(folder / "seed1.outdated.vec"), str(folder / "seed1.bin")),
        "results/s/work/training/big/plain/seed1/kept/seed1.vec",
    ]
    with built.editing() as study:
        for number, file in enumerate([*refused, str(folder / "copy.vec")]):
            study["vectors"][f"old{number}"] = {"language": "sv", "file": file}
        study["graphs"]["own"]["file"] = "results/s/graphs/big/own.tsv"
    shown = built.run(fails=True)
    for file in [*refused, "results/s/graphs/big/own.tsv"]:
        assert f"  {file}: this study replaces or removes that file" in shown
    assert "copy.vec" not in shown and not built.ran
