"""Times every feature through the command and through Python, at two sizes, beside a plain fit.

The documents are simulated. To add a feature, give it an entry in FEATURES.
"""

import argparse
import inspect
import resource
import string
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import killick
from feature_inputs import LENGTH, TOPICS, Inputs
from measures import print_table

Clock = Callable[[], float]
Work = Callable[[], object]
GROWTH = 10
CALLS = 500


class Feature(NamedTuple):
    """Each {field} of the command, and each parameter of the function, names an attribute of
    `Inputs`, which is made before the clock starts. `out` is an empty folder."""

    command: str | None
    python: Callable[..., object]


def texts_in(path: Path) -> Iterator[str]:
    return (document.text for document in killick.read_documents(path))


def fit(source: str, options: str = f"-k {TOPICS}") -> str:
    return f"fit {{{source}}} {options} -o {{out}}/model.killick --threads {{threads}}"


def use(command: str, options: str = "", source: str = "lines") -> str:
    return f"{command} {{saved}} {{{source}}} {options} --threads {{threads}}"


TO_CSV = "-o {out}/result.csv"
PLAIN_FIT = "fit"
FEATURES = {
    PLAIN_FIT: Feature(fit("lines"), lambda new, texts: new.fit(texts)),
    "fit-counts": Feature(fit("counts"), lambda new, counts: new.fit(killick.read_counts(counts))),
    "fit-corpus": Feature(fit("corpus"), lambda new, corpus: new.fit(killick.open_corpus(corpus))),
    "fit-csv": Feature(fit("csv"), lambda new, csv: new.fit(texts_in(csv))),
    "fit-json": Feature(fit("jsonl"), lambda new, jsonl: new.fit(texts_in(jsonl))),
    "fit-parquet": Feature(fit("parquet"), lambda new, parquet: new.fit(texts_in(parquet))),
    "fit-workbook": Feature(fit("workbook"), lambda new, workbook: new.fit(texts_in(workbook))),
    "fit-folder": Feature(fit("folder"), lambda new, folder: new.fit(texts_in(folder))),
    "fit-pdf": Feature(fit("pdf"), lambda new, pdf: new.fit(texts_in(pdf))),
    "fit-word": Feature(fit("word"), lambda new, word: new.fit(texts_in(word))),
    "fit-html": Feature(fit("pages"), lambda new, pages: new.fit(texts_in(pages))),
    "fit-mail": Feature(fit("mail"), lambda new, mail: new.fit(texts_in(mail))),
    "fit-chinese": Feature(fit("chinese"), lambda new, chinese: new.fit(texts_in(chinese))),
    "fit-stems-phrases": Feature(
        fit("lines", f"-k {TOPICS} --stem --phrases"),
        lambda new, texts: new.set_params(stem=True, phrases=True).fit(texts),
    ),
    "fit-theme": Feature(
        fit("lines", f"-k {TOPICS} --theme Theme={{theme}}"),
        lambda new, texts, theme: new.set_params(themes={"Theme": theme.split(",")}).fit(texts),
    ),
    "fit-without-k": Feature(
        fit("lines", ""), lambda new, texts: new.set_params(n_components="auto").fit(texts)
    ),
    "fit-parents": Feature(
        fit("lines", f"-k {TOPICS} --parents 5"),
        lambda new, texts: new.set_params(n_parents=5).fit(texts),
    ),
    "fit-embeddings": Feature(
        fit("lines", f"-k {TOPICS} --embeddings {{embeddings_file}}"),
        lambda new, texts, embeddings: new.fit(texts, embeddings=embeddings),
    ),
    "split": Feature(
        use("split", "--topic 0 -k 2 -o {out}/model.killick"),
        lambda model, texts: model.split(0, texts, 2),
    ),
    "examples": Feature(
        use("examples", "--topic 0"), lambda model, texts: model.examples(texts, 0)
    ),
    "choose-k": Feature(
        "choose-k {lines} --threads {threads}",
        lambda texts, threads: killick.choose_k(texts, n_jobs=threads),
    ),
    "corpus": Feature(
        "corpus {lines} -o {out}/corpus --threads {threads}",
        lambda texts, out, threads: killick.write_corpus(texts, out / "corpus", n_jobs=threads),
    ),
    "update": Feature(
        use("update", "-o {out}/model.killick", "more_lines"),
        lambda model, more_lines: model.update(texts_in(more_lines)),
    ),
    "infer": Feature(use("infer", TO_CSV), lambda model, texts: model.transform(texts)),
    "bounds": Feature(use("infer", f"--bounds {TO_CSV}"), lambda model, texts: model.bounds(texts)),
    "standard-errors": Feature(
        use("infer", f"--standard-errors {TO_CSV}"),
        lambda model, texts: model.infer(texts, standard_errors=True),
    ),
    "transform-500-at-once": Feature(None, lambda model, texts: model.transform(texts[:CALLS])),
    "transform-500-calls": Feature(
        None, lambda model, texts: [model.transform([text]) for text in texts[:CALLS]]
    ),
    "label-500-calls": Feature(
        None, lambda model, texts: [model.label([text]) for text in texts[:CALLS]]
    ),
    "label": Feature(use("label", TO_CSV, "csv"), lambda model, texts: model.label(texts)),
    "annotate": Feature(None, lambda model, table: model.annotate(table, text="text")),
    "markers": Feature(use("markers"), lambda model, texts: model.markers(texts)),
    "label-workbook": Feature(
        use("label", "-o {out}/result.xlsx", "workbook"),
        lambda model, workbook, out: model.label_table(workbook, out / "result.xlsx"),
    ),
    "effects": Feature(
        use("effects", f"--by group --date day {TO_CSV}", "csv"),
        lambda model, table: model.effects(table, by="group", date="day", text="text"),
    ),
    "effects-controls": Feature(
        use("effects", f"--by group --control day {TO_CSV}", "csv"),
        lambda model, table: model.effects(table, by="group", controls=["day"], text="text"),
    ),
    "trends": Feature(
        use("trends", f"--date day --control group {TO_CSV}", "csv"),
        lambda model, table: model.trends(table, date="day", controls=["group"], text="text"),
    ),
    "regress": Feature(
        use("regress", f"--formula group {TO_CSV}", "csv"),
        lambda model, table: model.regress(table, "group", text="text"),
    ),
    "wording": Feature(
        use("wording", f"--topic 0 --by group {TO_CSV}", "csv"),
        lambda model, table: model.wording(table, 0, by="group", text="text"),
    ),
    "report": Feature(
        use("report", "-o {out}/report.html"),
        lambda model, texts, out: model.report(texts, out / "report.html"),
    ),
    "stability": Feature(use("stability"), lambda model, texts: model.stability(texts)),
    "evaluate": Feature(use("evaluate"), lambda model, texts: model.evaluate(texts)),
    "diagnose": Feature("diagnose {saved} --threads {threads}", lambda model: model.diagnose()),
    "topics": Feature("topics {saved}", lambda model: model.topics()),
    "edit": Feature(
        "edit {saved} --merge 0,1 -o {out}/model.killick",
        lambda model, out: model.merge(0, 1).save(out / "model.killick"),
    ),
    "export": Feature(
        f"export {{saved}} {TO_CSV}", lambda model, out: model.export(out / "result.csv")
    ),
    "export-pyldavis": Feature(
        use("export", "--to pyldavis -o {out}/result.json"),
        lambda model, texts, out: model.export(out / "result.json", data=texts),
    ),
    "import": Feature(
        "import {exported} -o {out}/model.killick", lambda exported: killick.import_model(exported)
    ),
    "simulate": Feature(
        f"simulate {{saved}} --documents {{documents}} --length {LENGTH} -o {{out}}/simulated",
        lambda model, documents: killick.simulate(model, documents, LENGTH),
    ),
}


def processor_seconds() -> float:
    """Of this process and its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def run_command(words: list[str]) -> None:
    command = [sys.executable, "-m", "killick", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"killick {' '.join(words)} failed:\n{done.stderr}")


def values_of(names: list[str], inputs: Inputs, out: Path) -> dict[str, Any]:
    return {name: out if name == "out" else getattr(inputs, name) for name in names}


def command_work(command: str, inputs: Inputs, out: Path) -> Work:
    fields = [field for _, field, _, _ in string.Formatter().parse(command) if field]
    values = values_of(fields, inputs, out)
    return partial(run_command, [word.format_map(values) for word in command.split()])


def python_work(function: Callable[..., object], inputs: Inputs, out: Path) -> Work:
    return partial(function, **values_of([*inspect.signature(function).parameters], inputs, out))


def least_seconds(prepare: Callable[[Path], Work], repeats: int, clock: Clock) -> float:
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as out:
            work = prepare(Path(out))
            start = clock()
            work()
            times.append(clock() - start)
    return min(times)


def rows(names: list[str], sizes: list[Inputs], repeats: int, clock: Clock) -> Iterator[list[str]]:
    plain: list[float] = []
    for name in dict.fromkeys([PLAIN_FIT, *names]):
        command, function = FEATURES[name]
        ways = [partial(command_work, command, size) if command else None for size in sizes]
        ways += [partial(python_work, function, size) for size in sizes]
        times = [least_seconds(way, repeats, clock) if way else 0 for way in ways]
        plain = plain or times
        pairs = zip(times, plain, strict=True)
        yield [name, *(f"{own:.3f} ({own / fit:.1f}×)" if own else "" for own, fit in pairs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", help=f"any of {', '.join(FEATURES)}; all by default")
    parser.add_argument("--documents", type=int, default=2000, help="at the smaller size")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3, help="of which the quickest counts")
    parser.add_argument("--cpu", action="store_true", help="CPU seconds, for a busy machine")
    args = parser.parse_args()
    if unknown := [name for name in args.features if name not in FEATURES]:
        parser.error(f"there is no feature {unknown[0]}; see --help")
    warnings.simplefilter("ignore", killick.KillickWarning)

    counts = args.documents, GROWTH * args.documents
    clock = processor_seconds if args.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        folders = zip(counts, (small, large), strict=True)
        sizes = [Inputs(count, Path(folder), args.threads) for count, folder in folders]
        print_table(
            "Seconds by the number of documents, and as a multiple of the plain fit's",
            ["feature", *(f"{way}, {n:,}" for way in ("command", "Python") for n in counts)],
            rows(args.features or [*FEATURES], sizes, args.repeats, clock),
        )


if __name__ == "__main__":
    main()
