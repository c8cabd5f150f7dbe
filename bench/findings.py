"""Measures the coverage, power and time of regressions, beside topica's structural topic model.

Each trial draws speakers with several documents each. Those in the south are older, write twice as
much, and are sampled more in later years. Each tool learns the topics from the counts, and then
regresses their shares on the region, the age and the year, with the speakers as clusters.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import killick
import numpy as np
import pandas
import scipy.sparse as sp
import topica
from measures import Floats, least_seconds, print_table
from scipy.optimize import linear_sum_assignment

TERMS = ("south", "age", "year")
FORMULA = " + ".join(TERMS)
# What one unit of each term adds to the first topic, in even shares. The second loses as much.
EFFECTS = np.array([0.24, 0.16, 0.016])
DRAWS = 25  # Of the posterior, which is the default of R's stm.


class Trial(NamedTuple):
    counts: sp.csr_matrix
    frame: Any
    topics: Floats


class Answer(NamedTuple):
    topics: Floats
    intervals: Floats
    """Topics x terms x the two ends."""
    seconds: float


def draw(seed: int, k: int, words: int, speakers: int, length: int) -> Trial:
    random = np.random.default_rng(seed)
    topics = killick.planted_model(k, words, seed=seed).components_
    speaker = np.repeat(np.arange(speakers), random.integers(2, 19, speakers))
    size = len(speaker)
    south = (random.random(speakers) < 0.5)[speaker].astype(float)
    age = (random.uniform(-1, 1, speakers)[speaker] + south + random.uniform(-1, 1, size)) / 2
    year = random.integers(0, 8, size) + 4 * south
    frame = pandas.DataFrame({"south": south, "age": age, "year": year, "speaker": speaker})
    shift = (frame[[*TERMS]] - frame[[*TERMS]].mean()).to_numpy() @ EFFECTS / k
    habits = random.uniform(-0.3, 0.3, (speakers, k)) / k
    means = 1 / k + (habits - habits.mean(axis=1, keepdims=True))[speaker]
    means[:, 0] += shift
    means[:, 1] -= shift
    drawn = random.gamma(2 * means) + 1e-300
    lengths = np.round(length * (1 + south) / 1.5).astype(int)
    counts = random.multinomial(lengths, drawn / drawn.sum(axis=1, keepdims=True) @ topics)
    return Trial(sp.csr_matrix(counts), frame, topics)


def by_killick(trial: Trial) -> Answer:
    k, start = len(trial.topics), time.perf_counter()
    model = killick.TopicModel(k).fit(trial.counts)
    rows = model.regress(trial.counts, FORMULA, trial.frame.speaker, covariates=trial.frame).rows
    seconds = time.perf_counter() - start
    ends = [(row.low, row.high) for row in rows if row.term in TERMS]
    return Answer(model.components_, np.reshape(ends, (k, len(TERMS), 2)), seconds)


def by_stm(trial: Trial) -> Answer:
    """With its default tolerance, and a corpus that is made before the clock starts."""
    tokens = [[f"w{word}" for word in np.repeat(row.indices, row.data)] for row in trial.counts]
    corpus, design = topica.Corpus.from_documents(tokens), trial.frame[[*TERMS]].to_numpy()
    start = time.perf_counter()
    model = topica.STM(len(trial.topics))
    model.fit(corpus, prevalence=design)
    found = topica.estimate_effect(
        model, design, cluster=trial.frame.speaker.to_numpy(), nsims=DRAWS
    )
    seconds = time.perf_counter() - start
    topics = np.zeros_like(trial.topics)
    topics[:, [int(word[1:]) for word in model.vocabulary]] = model.topic_word
    ends = [np.column_stack([one.ci_low, one.ci_high])[1:] for one in found]
    return Answer(topics, np.array(ends), seconds)


def score(trial: Trial, answer: Answer) -> list[float]:
    """The coverage of planted effects and of zeros, the power, and the seconds."""
    distances = np.abs(trial.topics[:, None] - answer.topics[None]).sum(axis=2)
    low, high = np.moveaxis(answer.intervals[linear_sum_assignment(distances)[1]], 2, 0)
    truth = np.zeros_like(low)
    truth[:2] = EFFECTS / len(low), -EFFECTS / len(low)
    covered = (low <= truth) & (truth <= high)
    detected = np.concatenate([low[0] > 0, high[1] < 0])
    return [covered[:2].mean(), covered[2:].mean(), detected.mean(), answer.seconds]


def rows_for(options: argparse.Namespace) -> Iterator[list[object]]:
    tools: dict[str, Callable[[Trial], Answer]] = {"killick": by_killick, "topica STM": by_stm}
    for length in options.lengths:
        scores: dict[str, list[list[float]]] = {name: [] for name in tools}
        for seed in range(-1, options.trials):
            trial = draw(seed + 1, options.k, options.words, options.speakers, length)
            for name, tool in tools.items():
                if name == "killick" or seed < options.peer_trials:
                    scores[name].append(score(trial, tool(trial)))
        # The first trial pays for imports.
        means = {name: np.mean(own[1:], axis=0) for name, own in scores.items()}
        ours = np.mean(scores["killick"][1 : options.peer_trials + 1], axis=0)[-1]
        for name, (*shares, seconds) in means.items():
            ratio = 1 if name == "killick" else round(seconds / ours)
            yield [length, name, len(scores[name]) - 1, *(f"{x:.1%}" for x in shares), ratio]


def rows_of_scale() -> Iterator[list[object]]:
    """With 200 fixed effects, in documents of 50 words and a model of 20 topics."""
    model = killick.planted_model(20, 3000)
    counts = killick.simulate(model, 1_000_000, 50).counts
    random = np.random.default_rng(0)
    group, level, cluster = (random.integers(0, n, 1_000_000) for n in (2, 200, 20_000))

    def seconds(size: int, has_clusters: bool) -> float:
        some, clusters = counts[:size], cluster[:size] if has_clusters else None
        controls = {"level": level[:size]}
        return least_seconds(
            lambda: model.effects(some, group[:size], None, clusters, controls=controls), 2
        )

    inference = least_seconds(lambda: model.infer(counts), 2)
    for has_clusters in (False, True):
        small, large = seconds(100_000, has_clusters), seconds(1_000_000, has_clusters)
        yield ["yes" if has_clusters else "no", f"{large / inference:.1f}", f"{large / small:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lengths", type=int, nargs="+", default=[10, 200])
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--peer-trials", type=int, default=20)
    parser.add_argument("-k", type=int, default=20)
    parser.add_argument("--words", type=int, default=3000)
    parser.add_argument("--speakers", type=int, default=1000)
    parser.add_argument("--scale", action="store_true", help="time a million documents instead")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.scale:
        header = ["clusters", "over infer", "over a tenth of the documents"]
        print_table("The time of `effects` on a million documents", header, rows_of_scale())
        return
    header = ["words", "tool", "trials", "effects covered", "zeros covered", "power", "time ratio"]
    print_table("95% intervals, with learned topics", header, rows_for(options))


if __name__ == "__main__":
    main()
