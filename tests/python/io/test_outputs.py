"""An output replaces nothing but an earlier output of its own kind."""

import contextlib
import io
import subprocess
import sys

import killick
import pandas
import pytest
from matplotlib.figure import Figure
from planted import themed_texts

PRECIOUS = "id,text,status\n1,apple pear,ok\n2,violin drum,ok\n"


@pytest.fixture
def folder(tmp_path, themed):
    (tmp_path / "lines.txt").write_text("\n".join(themed_texts(90)))
    themed.save(tmp_path / "model")
    return tmp_path


def test_a_forgotten_name_after_o_costs_no_table(run, folder):
    (folder / "a1.csv").write_text(PRECIOUS)
    refusal = run("fit", "-k", 3, "-o", "a1.csv", "lines.txt", ok=False).stderr
    assert "a1.csv exists and is not a killick model" in refusal
    assert (folder / "a1.csv").read_text() == PRECIOUS


def test_standard_input_is_an_input_too(run, folder):
    run("infer", "model", "lines.txt", "-o", "t.csv")
    before = (folder / "t.csv").read_bytes()
    with (folder / "t.csv").open() as file:
        result = run("infer", "model", "-", "-o", "t.csv", ok=False, stdin=file)
    assert "also an input" in result.stderr
    assert (folder / "t.csv").read_bytes() == before


TEXTS = themed_texts(60)
GROUPS = ["a", "b"] * 30


def label_as(header):
    def label(model, path):
        source = path.with_name("source.csv")
        rows = [f'{row},"{text}"\n' for row, text in enumerate(TEXTS)]
        source.write_text("".join(["id,text\n", *rows] if header else rows))
        model.label_table(source, path, header=header)

    return label


WRITERS = {
    "model": lambda model, path: model.save(path),
    "report.html": lambda model, path: model.report(TEXTS, path, stability=False),
    "keys.txt": lambda model, path: model.export(path, "mallet-keys"),
    "doc-topics.txt": lambda model, path: model.export(path, "mallet-doc-topics", TEXTS),
    "pyldavis.json": lambda model, path: model.export(path, data=TEXTS),
    "labelled.jsonl": label_as(header=True),
    "labelled.xlsx": label_as(header=True),
    "headless.xlsx": label_as(header=False),
    "headless.csv": label_as(header=False),
}
for suffix in ("csv", "parquet"):
    WRITERS[f"topics.{suffix}"] = lambda model, path: model.export(path)
    WRITERS[f"proportions.{suffix}"] = lambda model, path: model.export(path, data=TEXTS)
    WRITERS[f"labelled.{suffix}"] = label_as(header=True)
for suffix in ("tsv", "tex", "svg", "png"):
    WRITERS[f"effects.{suffix}"] = lambda model, path: model.effects(TEXTS, GROUPS).save(path)
for suffix in ("csv", "png"):
    WRITERS[f"choice.{suffix}"] = lambda _, path: killick.choose_k(TEXTS, [2, 3]).save(path)


def write_the_users_own(path):
    table = pandas.read_csv(io.StringIO(PRECIOUS))
    if path.suffix == ".xlsx":
        table.to_excel(path)
    elif path.suffix == ".parquet":
        table.to_parquet(path)
    elif path.suffix in (".png", ".svg"):
        Figure().savefig(path)
    else:
        path.write_text(PRECIOUS)


@pytest.mark.parametrize("name", WRITERS)
def test_each_output_replaces_its_own_kind_and_nothing_else(themed, tmp_path, name):
    path, write = tmp_path / name, WRITERS[name]
    path.touch()
    write(themed, path)
    write(themed, path)
    write_the_users_own(path)
    before = path.read_bytes()
    with pytest.raises(killick.KillickError, match="exists and is not"):
        write(themed, path)
    assert path.read_bytes() == before


def test_one_kind_of_table_does_not_replace_another(themed, tmp_path):
    WRITERS["labelled.csv"](themed, tmp_path / "out.csv")
    with pytest.raises(killick.KillickError, match="is not a table of proportions"):
        themed.export(tmp_path / "out.csv", data=TEXTS)


def test_an_existing_export_is_replaced_when_standard_output_is_no_file(themed, tmp_path):
    path = tmp_path / "topics.csv"
    killick.TopicModel(2).fit(themed_texts(90)).export(path)
    with contextlib.redirect_stdout(io.StringIO()):
        themed.export(path)
    assert path.read_text().startswith("word,topic_0,topic_1,topic_2\n")


def test_updates_of_one_file_at_once_all_count(folder):
    updates = []
    for seed in range(1, 4):
        (folder / f"{seed}.txt").write_text("\n".join(themed_texts(30, seed)))
        command = [sys.executable, "-m", "killick", "update", "model", f"{seed}.txt", "-o", "model"]
        updates.append(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL))
    assert [update.wait() for update in updates] == [0, 0, 0]
    assert killick.load(folder / "model").diagnostics_["documents"] == 180
    assert not [*folder.glob(".*")]


@pytest.mark.parametrize(
    "repeated", ["--by a --by b", "--by a --group=b", "--threads 1 --threads 1"]
)
def test_an_option_with_one_value_cannot_be_given_twice(run, folder, repeated):
    result = run("effects", "model", "lines.txt", *repeated.split(), ok=False)
    assert "takes one value, but was given 2 times" in result.stderr
