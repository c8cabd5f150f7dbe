"""What only Windows does to a program."""

import subprocess
import sys

import killick
import pytest
from planted import themed_texts

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="it is about Windows")


@pytest.mark.parametrize("name", ["out.xlsx", "out.csv"])
def test_an_output_that_another_program_holds_is_refused_and_kept(run, tmp_path, themed, name):
    themed.save(tmp_path / "m")
    (tmp_path / "in.txt").write_text("apple pear\nbus\n")
    run("label", "m", "in.txt", "-o", name)
    earlier, files = (tmp_path / name).read_bytes(), {*tmp_path.iterdir()}
    with (tmp_path / name).open("r+b"):  # Like Excel, Python lets no one delete an open file.
        said = run("label", "m", "in.txt", "-o", name, ok=False).stderr
    assert f"cannot write {name}: another program has it open" in said
    assert ((tmp_path / name).read_bytes(), {*tmp_path.iterdir()}) == (earlier, files)


def test_a_model_that_another_program_holds_is_kept(tmp_path, themed):
    path = tmp_path / "模型 é.killick"
    themed.save(path)
    with path.open("rb"), pytest.raises(killick.KillickError, match=r"模型 é.* has it open"):
        killick.TopicModel(2).fit(themed_texts(60)).save(path)
    assert killick.load(path).n_components == 3
    assert [*tmp_path.iterdir()] == [path]


def test_standard_output_is_utf8_with_plain_line_ends_in_any_code_page(tmp_path, themed):
    themed.save(tmp_path / "m")
    (tmp_path / "t.csv").write_text("id,text\n中é,apple\n", "utf-8")
    command = [sys.executable, "-X", "utf8=0", "-m", "killick", "infer", "m", "t.csv", "--id", "id"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert printed.split(b"\r\n")[1].startswith("中é,".encode())
    assert b"\r\r" not in printed
