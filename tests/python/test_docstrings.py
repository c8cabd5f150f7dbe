"""Every public name is documented in NumPy's style, and the examples run."""

import ast
import dataclasses
import doctest
import inspect
import pickle
import re
from pathlib import Path

import killick
import pytest
from killick._learning import Settings


def public_objects():
    for name in sorted(set(killick.__all__) - {"__version__"}):
        found = getattr(killick, name)
        yield name, found
        if inspect.isclass(found):
            for member, value in vars(found).items():
                is_method = inspect.isfunction(value) or isinstance(value, classmethod)
                if not member.startswith("_") and (is_method or isinstance(value, property)):
                    yield f"{name}.{member}", getattr(found, member)


PUBLIC = dict(public_objects())
CLASSES = [name for name, found in PUBLIC.items() if inspect.isclass(found)]
WITH_EXAMPLES = [name for name, found in PUBLIC.items() if ">>>" in (found.__doc__ or "")]


def described(docstring, section):
    """The names in that section that have a description."""
    body = re.search(rf"(?ms)^{section}\n-+\n(.*?)(?=^[A-Z][\w ]+\n-+$|\Z)", docstring)
    entries = re.findall(r"(?m)^(\S.*?)(?: : .*)?\n    \S", body[1] if body else "")
    return {name.lstrip("*") for entry in entries for name in entry.split(", ")}


def public_fields(cls):
    if dataclasses.is_dataclass(cls):
        return {field.name for field in dataclasses.fields(cls) if not field.name.startswith("_")}
    return set(getattr(cls, "_fields", ()))


@pytest.mark.parametrize("name", PUBLIC)
def test_every_parameter_field_and_result_is_described(name):
    found = PUBLIC[name]
    docstring = inspect.cleandoc(found.__doc__ or "")
    # Dataclasses, named tuples and nanobind begin with a signature, even if nothing follows.
    assert re.sub(r"\A\w+\(.*", "", docstring).strip()
    if found is killick.TopicModel or inspect.isfunction(found) or inspect.ismethod(found):
        signature = inspect.signature(found)
        assert described(docstring, "Parameters") == signature.parameters.keys() - {"self"}
        if signature.return_annotation not in (None, "None"):
            assert described(docstring, "Returns") or described(docstring, "Yields")
    elif inspect.isclass(found):
        assert described(docstring, "Attributes") >= public_fields(found)


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_example_gives_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, {}, name, None, 0)
    assert doctest.DocTestRunner(verbose=False).run(example).failed == 0


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_goes_by_its_public_name(name):
    assert PUBLIC[name].__module__ == "killick"
    assert pickle.loads(pickle.dumps(PUBLIC[name])) is PUBLIC[name]


def test_type_checkers_see_the_same_names():
    stub = ast.parse(Path(killick.__file__).with_suffix(".pyi").read_text())
    assert ast.literal_eval(stub.body[-1].value) == sorted(killick.__all__)


def test_the_jobs_have_the_models_settings_and_defaults():
    assert dataclasses.asdict(Settings()) == killick.TopicModel().get_params()
