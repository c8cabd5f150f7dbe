"""Runs the manual's examples straight from its pages. The walkthroughs have their own tests."""

import re
import runpy
import shlex
import subprocess
from pathlib import Path

import killick
import pytest
from killick.cli import killick as command

PROJECT = Path(__file__).parents[2]
DOCS = PROJECT / "docs"
GUIDES = sorted(DOCS.glob("guides/*.md"))
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def run_shell(block):
    """Runs killick and Python scripts in this process, which saves starting one for each line."""
    for line in block.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "killick":
            command(arguments, prog_name="killick", standalone_mode=False)
        elif program == "python":
            (script,) = arguments
            runpy.run_path(str(PROJECT / script), run_name="__main__")
        else:
            subprocess.run(["bash", "-euc", line], check=True)


@pytest.mark.parametrize(
    "page", [DOCS / "index.md", *GUIDES, DOCS / "method.md"], ids=lambda page: page.stem
)
# pandas calls its reader of workbooks in a deprecated way, which a user is not shown.
@pytest.mark.filterwarnings("ignore::DeprecationWarning:pandas.io.excel.*")
def test_examples_run_without_a_warning(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page in GUIDES:
        run_shell("python examples/support_tickets.py")
    examples = EXAMPLE.findall(page.read_text(encoding="utf-8"))
    assert examples
    names = {}
    for language, block in examples:
        if language == "sh":
            run_shell(block)
        else:
            exec(compile(block, page.name, "exec"), names)


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.stem)
def test_a_guide_opens_with_an_example(page):
    opening = page.read_text(encoding="utf-8").split("\n## ")[0]
    assert EXAMPLE.search(opening)


def test_the_map_of_the_code_names_files_that_exist():
    page = (DOCS / "development.md").read_text(encoding="utf-8")
    paths = re.findall(r"`((?:bindings|docs|include|python|src|tests)/[\w./-]+)`", page)
    assert paths
    assert [path for path in paths if not (PROJECT / path).exists()] == []


def test_the_reference_lists_every_public_name():
    page = (DOCS / "reference" / "python.md").read_text(encoding="utf-8")
    listed = re.findall(r"^::: killick\.(\w+)$", page, re.MULTILINE)
    assert set(listed) == set(killick.__all__) - {"__version__"}
