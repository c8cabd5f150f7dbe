"""An output replaces nothing but an earlier output of its own kind."""

import contextlib
import io
import subprocess
import sys

import killick
import pytest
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
