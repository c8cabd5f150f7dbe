import os
import subprocess
import sys

import killick
import pytest
from planted import themed_texts


@pytest.fixture(scope="session", autouse=True)
def _own_cache_of_embeddings(tmp_path_factory):
    os.environ["HF_ASSETS_CACHE"] = str(tmp_path_factory.mktemp("embeddings"))


@pytest.fixture(scope="session")
def themed():
    return killick.TopicModel(3).fit(themed_texts(90))


@pytest.fixture
def run(tmp_path):
    """Runs the command in an empty folder, and checks that it succeeds or fails cleanly."""

    def run(*arguments, ok=True, **options):
        command = [sys.executable, "-m", "killick", *map(str, arguments)]
        result = subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options
        )
        assert (result.returncode == 0) == ok, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run
