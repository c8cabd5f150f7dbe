"""Comparisons between groups and over time."""

import csv
from xml.etree import ElementTree

import killick
import numpy as np
import pandas as pd
import pytest
from killick import KillickError, KillickWarning
from planted import THEMES, themed_texts


def speeches(count, seed=0):
    """Each has its own length and leaning."""
    random = np.random.default_rng(seed)
    return [
        "\n\n".join(
            " ".join(random.choice(THEMES[random.choice(3, p=leaning)], 6))
            for _ in range(random.integers(5, 30))
        )
        for leaning in random.dirichlet([1, 1, 1], count)
    ]


def test_split_documents_are_clustered_unasked(themed):
    parts = [*killick.split_documents(speeches(80))]
    random, ours, naive = np.random.default_rng(0), [], []
    for _ in range(200):
        sides = random.permutation(80) % 2
        ours += [row.p for row in themed.effects(parts, sides).rows]
        alone = themed.effects([p.text for p in parts], [sides[p.source] for p in parts])
        naive += [row.p for row in alone.rows]
    assert 0.025 < np.count_nonzero(np.array(ours) < 0.05) / 600 < 0.075
    assert np.count_nonzero(np.array(naive) < 0.05) / 600 > 0.25


def test_the_weightings(themed):
    texts = ["apple " * 8, "bus bus", "bus bus", "apple apple"] * 15
    cluster = [f"{i // 4}{i % 4 > 2}" for i in range(60)]
    fruit = themed.label(["apple"])[0].theme_id
    shares = [1, 0, 0, 1]
    for weight, weights in [
        ("documents", [1, 1, 1, 1]),
        ("tokens", [8, 2, 2, 2]),
        ("clusters", [8, 2, 2, 12]),
    ]:
        found = themed.effects(texts, ["all"] * 60, cluster=cluster, weight=weight, topics=[fruit])
        assert found.rows[0].share == pytest.approx(np.average(shares, weights=weights), abs=1e-3)
        assert (found.rows[0].documents, found.rows[0].clusters) == (60, 30)


def test_what_is_left_out_is_counted_and_few_clusters_are_warned_of(themed):
    frame = pd.DataFrame({"text": themed_texts(360), "kind": ["x", " y", "y "] * 120})
    frame["day"] = pd.to_datetime(["2024-01-05"] * 180 + ["2024-02-20"] * 180)
    frame.loc[0, "text"], frame.loc[1:2, "kind"], frame.loc[3, "day"] = None, None, None
    with pytest.warns(KillickWarning, match="have no (kind|day)"):
        found = themed.effects(frame, "kind", "day", text="text", per="month")
    assert found.left_out == {"with no known words": 1, "with no kind": 2, "with no day": 1}
    assert (found.groups, [*found.periods]) == (["y", "x"], ["2024-01", "2024-02"])
    fruit = themed.label(["apple"])[0].theme_id
    gaps = [row for row in found.rows if row.topic == fruit and row.group == "x"]
    assert all(row.difference_low > 0.9 and row.p <= row.q < 1e-6 for row in gaps)
    assert len(gaps) == 2
    with pytest.warns(KillickWarning, match="few clusters in a|no interval, as in b"):
        few = themed.effects(themed_texts(9), [*"aaaaaabbb"], cluster=[*"112233444"])
    assert np.isnan([few.rows[1].low, few.rows[1].p]).all()


@pytest.mark.parametrize("slip", ["PHONE", "phone.", "\uff50hone"])
def test_a_slip_in_a_groups_name_is_warned_of(themed, slip):
    with pytest.warns(KillickWarning, match="differ only in case, width or punctuation"):
        themed.effects(themed_texts(40), ["phone", slip] * 20)


def test_a_placeholder_date_is_set_aside_and_counted(themed):
    days = ["1900-01-01", *(f"2024-0{1 + i % 4}-15" for i in range(119))]
    with pytest.warns(KillickWarning, match="set aside: 1900-01-01"):
        found = themed.effects(themed_texts(120), date=days, per="month")
    assert (len(found.periods), found.left_out) == (4, {"with a stray date": 1})


def test_the_command_writes_the_same_bytes_and_keeps_text_as_text(themed, run, tmp_path):
    themed.save(tmp_path / "m")
    groups = ["=R&D_$1$", "50% <b>"]
    rows = [
        (f"0{1 + i % 3}/02/202{i % 4}", groups[i % 5 % 2], s) for i, s in enumerate(speeches(90))
    ]
    pd.DataFrame(rows, columns=["when", "who", "text"]).to_csv(tmp_path / "t.csv", index=False)
    command = "effects", "m", "t.csv", "--split", "paragraphs", "--by", "who"
    assert "--date-order" in run(*command, "--date", "when", ok=False).stderr
    assert "no column named 'wen'" in run(*command, "--date", "wen", ok=False).stderr
    assert "not among the groups" in run(*command, "--reference", "z", ok=False).stderr
    suffixes = ("csv", "tex", "svg", "png")
    for name, threads in [("a", 1), ("b", 2)]:
        outputs = [part for suffix in suffixes for part in ("-o", f"{name}.{suffix}")]
        said = run(
            *command,
            "--date",
            "when",
            "--date-order",
            "dmy",
            "--per",
            "year",
            *outputs,
            "--threads",
            threads,
        )
    assert "in 90 clusters" in said.stderr
    for suffix in suffixes:
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    table = [*csv.DictReader((tmp_path / "a.csv").read_text().splitlines())]
    assert [(row["period"], row["group"]) for row in table[:2]] == [
        ("2020", "'" + groups[0]),
        ("2020", groups[1]),
    ]
    assert (table[0]["p"], table[0]["name"]) == ("", themed.topic_names_[0])
    assert r"=R\&D\_\$1\$" in (tmp_path / "a.tex").read_text()
    assert ">=R&amp;D_$1$<" in (tmp_path / "a.svg").read_text()


def test_values_that_could_meet_the_wrong_documents_are_refused(themed):
    frame = pd.DataFrame({"text": themed_texts(30), "kind": [*"abc"] * 10})
    parts = [*killick.split_documents(frame.text)]
    for data, by, message in [
        (frame.text[::-1], frame.kind, "another order"),
        (frame.text, frame.kind.to_dict(), "a value for each document"),
        (parts + parts, [*"ab"] * 30, "several splits"),
        (frame, "kind", "text="),
    ]:
        with pytest.raises(KillickError, match=message):
            themed.effects(data, by)


def test_a_caption_names_the_groups_that_are_not_drawn(tmp_path):
    truth = killick.planted_model(topics=3, words=50)
    groups = [*"abcdefg" * 30, *["small"] * 20]
    effects = truth.effects(killick.simulate(truth, len(groups)).counts, by=groups)
    effects.save(tmp_path / "figure.svg")
    shown = " ".join(
        "".join(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext()).split()
    )
    assert "Of the 8 groups, 7 are drawn. The rest are small." in shown
    assert "Differences are from a." in effects.method
    assert "Differences" not in shown
