import pickle

import killick
import numpy as np
import pytest
from planted import themed_texts

TWINS = [[0.5, 0.5, 0], [0.5, 0.5, 0], [0, 0, 1]]


def error_of(call):
    with pytest.raises(killick.KillickError) as caught:
        call()
    return caught.value


def test_an_error_has_a_code_and_names_the_option_in_each_hosts_words(run, tmp_path):
    texts = themed_texts(90)
    error = error_of(lambda: killick.TopicModel(3, memory="1MB").fit(texts))
    assert (error.code, error.option) == ("memory_limit", "memory")
    assert "raise `memory`" in str(error)
    assert pickle.loads(pickle.dumps(error)).code == "memory_limit"

    (tmp_path / "texts.txt").write_text("\n".join(texts))
    failed = run("fit", "texts.txt", "-k", 3, "--memory", "1MB", "-o", "model", ok=False)
    assert "raise --memory," in failed.stderr


def test_an_unknown_id_points_to_each_hosts_list_of_topics(themed, run, tmp_path):
    error = error_of(lambda: themed.rename(99, "Other"))
    assert (error.code, error.option) == ("unknown_topic", None)
    assert "`topic_ids_` lists the ids" in str(error)

    themed.save(tmp_path / "model")
    failed = run("edit", "model", "--drop", 99, "-o", "edited", ok=False)
    assert "`killick topics` lists" in failed.stderr


def test_each_kind_of_fault_has_its_code(themed, tmp_path):
    twins = killick.TopicModel.from_topics(TWINS)
    assert error_of(twins.inverse).code == "dependent_topics"
    assert error_of(lambda: twins.infer(np.eye(3), seed=1)).code == "invalid_option"
    assert error_of(lambda: killick.load(tmp_path / "absent")).code == "file_access"
    (tmp_path / "notes").write_text("These are notes, and there is no model among them at all.")
    assert error_of(lambda: killick.load(tmp_path / "notes")).code == "unreadable_file"
    assert error_of(lambda: themed.merge(0)).code == "invalid_input"
    assert error_of(lambda: twins.infer(np.eye(3), confidence=2)).option == "confidence"
    assert killick.KillickError("raised in Python").code == "invalid_input"
