"""Runs the commands of the two walkthroughs, just as the pages give them."""

import csv
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import openpyxl

PROJECT = Path(__file__).parents[2]


def follow(page, folder):
    blocks = re.findall(r"```sh\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.DOTALL)
    (folder / "examples").symlink_to(PROJECT / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-euc", "".join(blocks)],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result


def test_speeches(tmp_path):
    result = follow("speeches.md", tmp_path)
    assert "in 185 clusters" in result.stderr
    slopes = {
        r["name"]: r for r in csv.DictReader((tmp_path / "slopes.csv").read_text().splitlines())
    }
    assert float(slopes["Health"]["low"]) > 0 > float(slopes["Indian affairs"]["high"])
    assert float(slopes["Health"]["same_sign"]) == 1
    assert "party[T.Republican]" in (tmp_path / "regression.tex").read_text()
    assert re.search(r"2000–2049 +(drug|drugs|prescription|medicare|coverage) ", result.stdout)
    rows = [*csv.DictReader((tmp_path / "trends.csv").read_text().splitlines())]
    indians = {r["period"]: float(r["share"]) for r in rows if r["name"] == "Indian affairs"}
    assert indians["1880s"] > 5 * indians["1990s"]
    assert "Republican" in (tmp_path / "trends.svg").read_text()
    assert "Health" in (tmp_path / "parties.tex").read_text()
    assert (tmp_path / "speeches.html").stat().st_size < 15e6


def test_tickets(tmp_path):
    follow("tickets.md", tmp_path)
    before, after = (
        [*openpyxl.load_workbook(tmp_path / name).active.values]
        for name in ("february.xlsx", "february-labelled.xlsx")
    )
    assert [row[:4] for row in after] == before
    for word, theme, status in [
        ("authenticator", "Login", "ok"),
        ("receipt", "Billing", "ok"),
        ("doorstep", "Shipping", "ok"),
        ("dented", "Shipping", "ok"),
        ("vacation", "Unassigned", "dropped_topic"),
    ]:
        found = Counter((row[4], row[8]) for row in after if word in (row[3] or "").lower())
        assert found[theme, status] > 0.95 * found.total() > 0
