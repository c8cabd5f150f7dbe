"""Shards, memory budgets, and fits that are interrupted."""

import csv
import re
import signal
import subprocess
import sys
from pathlib import Path

import killick
import numpy as np
import pytest
import scipy.sparse as sp
from killick import KillickError, KillickWarning, TopicModel
from planted import THEMES, draw, planted_topics, themed_texts, write_matrix_market

# Little more than what Python itself is allowed, so that every store goes to disk.
TIGHT = "134M"
COUNTS, _ = draw(planted_topics(6, 400, 0.03), "dirichlet", 12_000, 60)


def saved(model, tmp_path):
    model.save(tmp_path / "model")
    return (tmp_path / "model").read_bytes()


def varied_texts(count):
    """With copies, blanks, a phrase, and a tail of words that occur once."""
    texts = [
        f"{text} ice cream {text} rare{i % 4000}x" for i, text in enumerate(themed_texts(count))
    ]
    return [*texts, "", "the", *texts[:1] * 50]


def test_counts_give_the_same_bytes_from_memory_disk_and_batches(tmp_path):
    expected = saved(TopicModel(6).fit(COUNTS), tmp_path)
    batches = (COUNTS[start : start + 5000] for start in range(0, 12_000, 5000))
    corpus = killick.write_corpus(batches, tmp_path / "c", memory=TIGHT)
    assert (len(corpus), (corpus.counts() != COUNTS).nnz) == (12_000, 0)
    assert sum(file.stat().st_size for file in (tmp_path / "c").iterdir()) < 3.2 * COUNTS.nnz
    for data, memory in [(COUNTS, "124M"), (corpus, "124M"), (corpus, None)]:
        model = TopicModel(6, memory=memory, work_dir=tmp_path, n_jobs=2)
        assert saved(model.fit(data), tmp_path) == expected
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c", "model"]


@pytest.mark.parametrize("settings", [{}, {"stem": True, "phrases": True}])
def test_text_gives_the_same_bytes_in_any_memory(settings, tmp_path):
    texts = varied_texts(24_000)
    expected = saved(TopicModel(3, **settings).fit(texts), tmp_path)
    tight = TopicModel(3, memory=TIGHT, n_jobs=2, **settings).fit(iter(texts))
    assert saved(tight, tmp_path) == expected
    corpus = killick.write_corpus(texts, tmp_path / "c", memory=TIGHT, **settings)
    assert saved(TopicModel(3).fit(corpus), tmp_path) == expected
    assert tight.infer(corpus).status[24_000:24_002] == ["empty", "no_known_words"]


def test_a_file_of_counts_in_any_order_is_read_in_little_memory(run, tmp_path):
    write_matrix_market(tmp_path / "c.mtx", sp.coo_array(COUNTS.tocsc()))
    run("corpus", "c.mtx", "--rows", "documents", "--memory", "123M", "-o", "c")
    assert (killick.open_corpus(tmp_path / "c").counts() != COUNTS).nnz == 0


def test_wide_words_and_odd_counts_survive_packing(tmp_path):
    counts = sp.csr_array(([0.25, 255, 256, 1e9, 1], [0, 65535, 65536, 69999, 3], [0, 4, 4, 5]))
    assert (killick.write_corpus(counts, tmp_path / "c").counts() != counts).nnz == 0


def test_a_request_that_cannot_fit_is_told_what_would():
    wide = sp.hstack([COUNTS[:2000], sp.eye(2000, 60_000)], "csr")
    stages = []
    with pytest.raises(KillickError, match=r"needs at least \d+ MB.*budget is 125 MB") as refusal:
        TopicModel(6, memory="125M", progress=lambda stage, _: stages.append(stage)).fit(wide)
    assert set(stages) == {"preparing"}
    needed = re.search(r"least (\d+) MB", str(refusal.value))[1]
    TopicModel(6, memory=f"{needed}M").fit(wide)
    for memory, message in [("1M", "least 12"), ("lots", "512M"), ("512", "unit")]:
        with pytest.raises(KillickError, match=message):
            TopicModel(6, memory=memory).fit(wide)


def test_every_command_takes_a_corpus(run, tmp_path):
    with (tmp_path / "t.csv").open("w", newline="") as file:
        texts = themed_texts(120)
        rows = [(f"r{i}", "ab"[i % 2], f"{a}\n\n{texts[-i]}") for i, a in enumerate(texts)]
        csv.writer(file).writerows([("key", "team", "text"), *rows])
    table = "t.csv", "--split", "paragraphs"
    run("corpus", *table, "--id", "key", "--keep", "team", "-o", "c")
    run("fit", *table, "-k", 3, "-o", "direct")
    run("fit", "c", "-k", 3, "-o", "m")
    assert (tmp_path / "m").read_bytes() == (tmp_path / "direct").read_bytes()
    assert run("infer", "m", "c").stdout == run("infer", "m", *table, "--id", "key").stdout
    for command, *options in [("effects", "--by", "team"), ("evaluate",), ("stability",)]:
        assert run(command, "m", "c", *options).stdout == run(command, "m", *table, *options).stdout
    assert "k = 3" in run("choose-k", "c", "-k", "2:4").stdout
    run("label", "m", "c", "-o", "l.csv")
    assert (tmp_path / "l.csv").read_text().splitlines()[1].startswith("r0#1,a,")
    run("report", "m", "c", "--by", "team", "--no-stability", "-o", "r.html")
    assert len(run("export", "m", "c").stdout.splitlines()) == 241
    assert "Added 240 documents" in run("update", "m", "c", "-o", "m").stdout
    assert "exists already" in run("corpus", "t.csv", "-o", "c", ok=False).stderr
    assert "word options" in run("fit", "c", "--stem", "-o", "m", ok=False).stderr
    assert "--keep" in run("effects", "m", "c", "--by", "key", ok=False).stderr


def test_a_corpus_with_other_words_is_aligned_to_the_model(themed, tmp_path):
    texts = [*themed_texts(60, seed=5), "quince medlar", "quince medlar"]
    corpus = killick.write_corpus(texts, tmp_path / "c")
    with pytest.warns(KillickWarning, match="own vocabulary"):
        found = themed.infer(corpus)
    np.testing.assert_array_equal(found.proportions, themed.transform(texts))
    assert found.status[-1] == "no_known_words"
    with pytest.raises(KillickError, match="`stem` or `phrases`"):
        themed.infer(killick.write_corpus(texts, tmp_path / "stems", stem=True))


def test_any_damage_to_a_corpus_is_an_error_that_names_the_file(run, themed, tmp_path):
    (tmp_path / "t.txt").write_text("\n".join(themed_texts(90)))
    run("corpus", "t.txt", "-o", "sound")
    for name in ("killick-corpus.json", "shard-00000.bin", "rows.jsonl.gz"):
        whole = (tmp_path / "sound" / name).read_bytes()
        flipped = (
            whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in range(0, len(whole), 97)
        )
        for content in (None, b"", whole[:-1], *flipped):
            path = tmp_path / "sound" / name
            path.unlink() if content is None else path.write_bytes(content)
            with pytest.raises(KillickError, match=name):
                [themed.infer(part) for _, part in killick.open_corpus(path.parent).batches()]
        path.write_bytes(whole)


def test_a_corpus_of_format_version_1_opens_whole():
    """Six rows, with ids and a kept column, as version 1 saved them. Never write it again."""
    corpus = killick.open_corpus(Path(__file__).parents[2] / "data/corpus-version-1")
    assert [ids for ids, _ in corpus.batches()] == [[*"abcdef"]]
    assert [*corpus.cells("team")] == [*"xyxyxy"]
    assert corpus.counts()[0, corpus.vocabulary.index("apple")] == 300
    assert corpus.counts().sum(axis=1).ravel().tolist() == [[301, 2, 2, 2, 0, 0]]


class StopError(Exception):
    pass


def stop_at(wanted):
    def progress(stage, fraction):
        if stage == wanted:
            raise StopError

    return progress


def test_a_stopped_fit_resumes_and_trusts_no_other_file(tmp_path):
    expected, folder = saved(TopicModel(9).fit(COUNTS), tmp_path), tmp_path / "passes"

    def stopped(counts, stage, k=9):
        with pytest.raises(StopError):
            TopicModel(k, checkpoints=folder, progress=stop_at(stage)).fit(counts)

    def finish():
        stages = set()
        model = TopicModel(9, checkpoints=folder, n_jobs=1, progress=lambda s, _: stages.add(s))
        assert saved(model.fit(COUNTS), tmp_path) == expected
        return stages

    for stage in ("refining", "checking"):
        stopped(COUNTS, stage)
        assert "resuming" in finish()
        assert not any(folder.iterdir())
    stopped(COUNTS[1:], "checking")
    others = sorted(folder.iterdir())
    assert "resuming" not in finish()
    assert sorted(folder.iterdir()) == others
    stopped(COUNTS, "checking", k=8)
    finish()
    stopped(COUNTS, "checking")
    for file in folder.iterdir():
        file.write_bytes(b"\1" + file.read_bytes()[1:-1] + b"\1")
    assert "resuming" not in finish()


def test_a_killed_command_resumes_in_the_middle_of_refinement(run, tmp_path):
    sp.save_npz(tmp_path / "c.npz", COUNTS)
    run("fit", "c.npz", "-k", 30, "-o", "expected")
    command = "fit", "c.npz", "-k", "30", "-o", "m", "--checkpoints", "passes"
    with subprocess.Popen([sys.executable, "-m", "killick", *command], cwd=tmp_path) as fit:
        # Refinement's state is the only file of this size.
        while not any(f.stat().st_size > 500_000 for f in tmp_path.glob("passes/m.resume/*-pass")):
            assert fit.poll() is None
        fit.kill()
    assert not (tmp_path / "m").exists()
    assert "Resuming" in run(*command).stderr
    assert (tmp_path / "m").read_bytes() == (tmp_path / "expected").read_bytes()
    assert not any((tmp_path / "passes").iterdir())


def test_a_full_disk_is_an_error_that_leaves_nothing_behind(run, tmp_path, themed):
    resource = pytest.importorskip("resource")

    def fill_at(size):
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    (tmp_path / "t.txt").write_text("\n".join(varied_texts(24_000)))
    themed.save(tmp_path / "m")
    kept = (tmp_path / "m").read_bytes()
    for size, command in [
        (100_000, ("fit", "t.txt", "-k", 3, "--memory", TIGHT, "-o", "m")),
        (10_000, ("fit", "t.txt", "-k", 3, "--checkpoints", "passes", "-o", "m")),
        (10_000, ("fit", "t.txt", "-k", 3, "-o", "m")),
        (2_000, ("corpus", "t.txt", "-o", "c")),
        (500_000, ("corpus", "t.txt", "-o", "c")),
    ]:
        said = run(*command, ok=False, preexec_fn=lambda size=size: fill_at(size)).stderr
        assert "too large" in said
        files = {path.name for path in tmp_path.rglob("*") if path.is_file()}
        assert (files, (tmp_path / "m").read_bytes()) == ({"t.txt", "m"}, kept)


@pytest.mark.parametrize("folds", [2, 4])
def test_fewer_rounds_find_the_same_topics(folds):
    model = TopicModel(3, folds_per_round=folds).fit(themed_texts(300))
    assert sorted(sorted(topic.words) for topic in model.topics(8)) == sorted(map(sorted, THEMES))
    one, more = (TopicModel(9, folds_per_round=f).fit(COUNTS[500:]) for f in (1, folds))
    assert more.score(COUNTS[:500]) == pytest.approx(one.score(COUNTS[:500]), abs=0.01)
