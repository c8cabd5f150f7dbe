import csv
import json
import os
import signal
import subprocess
import sys

import killick
import numpy as np
import pytest
import scipy.sparse as sp
from killick._io.output import as_spreadsheet_text
from planted import draw, match, planted_topics, themed_texts


@pytest.fixture
def folder(tmp_path, themed):
    (tmp_path / "lines.txt").write_text("\n".join(themed_texts(90)))
    themed.save(tmp_path / "model")
    return tmp_path


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))


def test_lines_a_table_and_a_folder_give_the_model_that_python_does(run, folder):
    (folder / "texts").mkdir()
    with (folder / "table.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("n", "body"), *enumerate(themed_texts(90))])
    for number, text in enumerate(themed_texts(90)):
        (folder / "texts" / f"{number}.txt").write_text(text)
    for source in (["lines.txt"], ["table.csv", "--text", "body"], ["texts", "--threads", 8]):
        assert "violin" in run("fit", *source, "-k", 3, "-o", "out").stdout
        assert (folder / "out").read_bytes() == (folder / "model").read_bytes()


def test_topics_as_json(run, folder, themed):
    listed = json.loads(run("topics", "model", "--top", 4, "--json").stdout)
    assert [list(topic) for topic in listed] == [["id", "name", "anchor", "share", "words"]] * 3
    assert [killick.Topic(**topic) for topic in listed] == themed.topics(4)


def test_infer_writes_a_row_for_every_document(run, folder, themed):
    (folder / "new.csv").write_text("key,text\n007,apple pear\n=1+1,\nx,the of\n")
    run("infer", "model", "new.csv", "--id", "key", "-o", "out.csv")
    header, *rows = rows_of(folder / "out.csv")
    assert header == ["id", "tokens", "status", "topic_0", "topic_1", "topic_2"]
    assert [row[:3] for row in rows] == [
        ["007", "2", "ok"],
        ["'=1+1", "0", "empty"],
        ["x", "0", "no_known_words"],
    ]
    written = np.array([row[3:] for row in rows], dtype=float)
    assert written == pytest.approx(themed.transform(["apple pear", "", "the of"]), abs=1e-8)


def test_infer_keeps_ids_and_rows_together_across_batches(run, folder):
    (folder / "big.txt").write_text(
        "".join("drum " * (i % 7) + " " * 3000 + "\n" for i in range(6000))
    )
    run("infer", "model", "big.txt", "-o", "out.csv")
    assert [row[:2] for row in rows_of(folder / "out.csv")[1:]] == [
        [str(i + 1), str(i % 7)] for i in range(6000)
    ]


@pytest.mark.parametrize("cell", ["=A1", "+x", "-2+3", "@SUM(A1)", "\t=1", " =1"])
def test_a_formula_stays_text(cell):
    assert as_spreadsheet_text(cell) == "'" + cell
    assert as_spreadsheet_text("-12.5") == "-12.5"


def test_a_count_matrix_with_its_vocabulary(run, folder, themed):
    counts, vocabulary = killick.count_words(themed_texts(90))
    sp.save_npz(folder / "counts.npz", counts)
    (folder / "words").write_text("\r\n".join(vocabulary) + "\r\n", newline="")
    run("fit", "counts.npz", "--vocab", "words", "-k", 3, "-o", "out")
    assert (killick.load(folder / "out").components_ == themed.components_).all()
    assert run("infer", "out", "counts.npz").stdout == run("infer", "out", "lines.txt").stdout
    scores = json.loads(run("evaluate", "out", "counts.npz", "--json").stdout)
    assert scores["perplexity"] == pytest.approx(8, rel=0.05)
    assert f"{scores['perplexity']:.1f}" in run("evaluate", "out", "lines.txt").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit empty.txt -k 2", "no documents"),
        ("fit stop.txt -k 2", "no words are left"),
        ("fit lines.txt -k 0", "from 1 to"),
        ("fit lines.txt -k 900", "can give at most"),
        ("fit missing.txt -k 2", "missing.txt"),
        ("fit ragged.csv -k 2 --text body", "its columns are 'id', 'text'"),
        ("fit negative.npz -k 1", "is -1"),
        ("fit cut.npz -k 1", "cut.npz is truncated"),
        ("fit out -k 1", "also an input"),
        ("infer model ragged.csv", "ragged.csv, line 3"),
        ("infer model empty.txt", "no documents"),
        ("infer cut lines.txt", "cut: the model is truncated"),
        ("infer lines.txt model", "lines.txt: this is not a killick model"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_the_output_alone(run, folder, arguments, message):
    (folder / "empty.txt").touch()
    (folder / "stop.txt").write_text("the and\nof it\n")
    (folder / "ragged.csv").write_text("id,text\n1,apple\n2,pear,plum\n")
    sp.save_npz(folder / "negative.npz", sp.csr_array([[1, -1]]))
    (folder / "cut.npz").write_bytes((folder / "negative.npz").read_bytes()[:-30])
    (folder / "cut").write_bytes((folder / "model").read_bytes()[:-30])
    earlier = (folder / "model").read_bytes() if "fit" in arguments else b"id,tokens,status,topic_0"
    (folder / "out").write_bytes(earlier)
    before = set(folder.iterdir())
    assert message in run(*arguments.split(), "-o", "out", ok=False).stderr
    assert (folder / "out").read_bytes() == earlier
    assert set(folder.iterdir()) == before


def test_control_characters_in_words_do_not_reach_the_terminal(run, tmp_path):
    killick.TopicModel.from_topics([[1, 1]], ["\x1b[2J", "[bold]"]).save(tmp_path / "model")
    assert r"\x1b[2J [bold]" in run("topics", "model").stdout


def test_a_terminal_shows_progress_and_ctrl_c_stops_the_native_code(tmp_path):
    pty = pytest.importorskip("pty", exc_type=ImportError)
    counts, _ = draw(planted_topics(50, 4000, 0.01), "dirichlet", 20_000, 100)
    sp.save_npz(tmp_path / "counts.npz", counts, compressed=False)
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "killick", "fit", "counts.npz", "-k", "400", "-o", "model"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=tmp_path, stderr=terminal, env=environment) as child:
        os.close(terminal)
        shown = b""
        while b"finding anchors" not in shown:
            shown += os.read(screen, 4096)
        child.send_signal(signal.SIGINT)
        while b"interrupted" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert child.returncode == 130
    assert b"refining" not in shown
    assert [path.name for path in tmp_path.iterdir()] == ["counts.npz"]


def test_every_instruction_set_gives_nearly_the_same_topics(run, tmp_path):
    counts, _ = draw(planted_topics(24, 600, 0.02), "dirichlet", 390, 300)
    sp.save_npz(tmp_path / "counts.npz", counts)
    expected = killick.TopicModel(18).fit(counts)
    assert expected.diagnostics_["refined"]
    levels = ["portable", *(["neon"] if killick.simd_level() == "neon" else ["avx2", "avx512"])]
    for level in levels[: levels.index(killick.simd_level()) + 1]:
        run("fit", "counts.npz", "-k", 18, "-o", level, env=os.environ | {"KILLICK_SIMD": level})
        assert match(expected.components_, killick.load(tmp_path / level).components_)[1] < 0.01
    unknown = os.environ | {"KILLICK_SIMD": "mmx"}
    assert "portable" in run("fit", "counts.npz", "-k", 2, "-o", "x", ok=False, env=unknown).stderr


def test_the_demo_prints_the_topics_of_the_addresses(run):
    topics = [set(line.split()) for line in run("demo").stdout.splitlines()[1:]]
    assert len(topics) == 20
    assert any({"navy", "army"} <= words or {"navy", "naval"} <= words for words in topics)


@pytest.mark.skipif(sys.platform == "win32", reason="there is no /dev/stdout")
def test_output_to_a_redirected_stdout_appends_in_utf8(folder):
    (folder / "t.csv").write_text("id,text\n中,apple\n")
    (folder / "log").write_text("earlier\n")
    arguments = ["infer", "model", "t.csv", "--id", "id", "-o", "/dev/stdout"]
    with (folder / "log").open("a") as log:
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        subprocess.run(
            [sys.executable, "-m", "killick", *arguments],
            cwd=folder,
            stdout=log,
            env=environment,
            check=True,
        )
    assert [row[0] for row in rows_of(folder / "log")] == ["earlier", "id", "中"]
