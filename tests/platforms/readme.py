"""Runs the README's examples with the installed killick, in a folder with an awkward name."""

import csv
import os
import random
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import killick
import numpy as np

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")


def example(language):
    return re.search(rf"^```{language}\n(.*?)^```", README, re.DOTALL | re.MULTILINE)[1]


def write_reviews(folder):
    random.seed(0)
    stems = ["café", "Straß", *(f"{letter}ab" for letter in "bcdfghjklmnpqrstvwxyzaeiouäö")]
    subjects = [[f"{stem}{a}{b}" for a in "aeiou" for b in "lnr"] for stem in stems]
    for name, rows in ("reviews.csv", 1500), ("new.csv", 60):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            texts = (" ".join(random.choices(subjects[row % 30], k=20)) for row in range(rows))
            csv.writer(file).writerows([("review_id", "text"), *enumerate(texts)])


def check_examples(folder):
    def run(*command):
        environment = os.environ | {"PYTHONIOENCODING": "ascii:backslashreplace"}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, input=b"")
        assert done.returncode == 0, done.stderr
        return done.stdout

    write_reviews(folder)
    scripts = Path(sysconfig.get_path("scripts"))
    commands = [shlex.split(line, comments=True) for line in example("sh").splitlines()]
    printed = b"".join(run(scripts / program, *arguments) for program, *arguments in commands)
    assert "café".encode() in printed
    assert (folder / "reviews.html").stat().st_size > 0
    assert (folder / "labelled.xlsx").stat().st_size > 0
    proportions = (folder / "proportions.csv").read_bytes()
    assert proportions.count(b",ok,") == 60
    to_standard_output = commands[-1][1 : commands[-1].index("-o")]
    assert run(scripts / "killick", *to_standard_output) == proportions
    assert b"congress" in run(scripts / "killick", "demo").lower()

    lines = [
        'texts = new_texts = [row.split(",")[1] for row in open("reviews.csv", encoding="utf-8")]',
        example("python"),
        "assert proportions.shape == low.shape == high.shape == (1501, 30)",
    ]
    run(sys.executable, "-c", "\n".join(lines))


def check_instruction_set():
    """A build that overlooks the processor's vectors gives right answers at half the speed."""
    listed = np.show_config("dicts")["SIMD Extensions"]
    if {"AVX2", "X86_V3", "ASIMD"} & {*listed["baseline"], *listed.get("found", ())}:
        assert killick.simd_level() != "portable"


if __name__ == "__main__":
    check_instruction_set()
    with tempfile.TemporaryDirectory(prefix="Zoë's 文件 ") as name:
        check_examples(Path(name))
    print("The README's examples work.")
