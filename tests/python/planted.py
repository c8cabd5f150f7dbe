"""Corpora whose truth is known."""

import numpy as np
import scipy.io
import scipy.sparse as sp
from scipy.optimize import linear_sum_assignment

THEMES = [
    ["apple", "pear", "plum", "cherry", "melon", "grape", "peach", "lemon"],
    ["train", "tram", "bus", "ferry", "taxi", "metro", "bicycle", "airplane"],
    ["violin", "piano", "flute", "drum", "guitar", "harp", "trumpet", "cello"],
]


def themed_texts(count, seed=0):
    """Text i is about theme i % 3."""
    random = np.random.default_rng(seed)
    return ["The " + ", ".join(random.choice(THEMES[i % 3], 12)) + "." for i in range(count)]


def speeches(count, authors=6, sections=10, seed=0):
    """Long texts whose theme changes every 100 words, and each text's true shares of the themes.

    Text i is by author i % authors, and a fifth of its words are that author's own. Every text
    also uses the twelve words of the corpus's subject.
    """
    random = np.random.default_rng(seed)
    subject = [f"subject{letter}" for letter in "abcdefghijkl"]
    texts, shares = [], []
    for i in range(count):
        own = [f"author{i % authors}{letter}" for letter in "abcdefgh"]
        themes = random.integers(6, size=sections)
        words = []
        for theme in themes:
            of_theme = [f"theme{theme}{letter}" for letter in "abcdefghijklmnopqrst"]
            pools = random.choice(3, 100, p=[0.7, 0.2, 0.1])
            words += [
                (pool := (of_theme, own, subject)[p])[random.integers(len(pool))] for p in pools
            ]
        texts.append("Of the " + " ".join(words) + ".")
        shares.append(np.bincount(themes, minlength=6) / sections)
    return texts, np.array(shares)


def planted_topics(k, words, anchor_probability, seed=0):
    """Word j is topic j's anchor."""
    topics = np.zeros((k, words))
    rest = np.random.default_rng(seed).dirichlet(np.full(words - k, 0.5), k)
    topics[:, k:] = (1 - anchor_probability) * rest
    topics[range(k), range(k)] = anchor_probability
    return topics


def proportions(kind, documents, k, random):
    if kind == "single":
        return np.eye(k)[random.integers(k, size=documents)]
    if kind == "dirichlet":
        return random.dirichlet(np.full(k, 0.2), documents)
    shared = np.repeat(random.normal(size=(documents, k // 2)), 2, axis=1)
    weights = np.exp(2 * random.normal(size=(documents, k)) + 1.5 * shared)
    return weights / weights.sum(axis=1, keepdims=True)


def draw(topics, kind, documents, length, seed=0):
    """The counts and the true proportions."""
    random = np.random.default_rng(seed)
    mixtures = proportions(kind, documents, len(topics), random)
    by_topic = random.multinomial(length, mixtures).T
    rows = np.concatenate([np.repeat(np.arange(documents), times) for times in by_topic])
    columns = np.concatenate(
        [random.choice(len(p), times.sum(), p=p) for p, times in zip(topics, by_topic, strict=True)]
    )
    shape = (documents, topics.shape[1])
    return sp.csr_array((np.ones(len(rows)), (rows, columns)), shape), mixtures


def match(truth, learned):
    """The learned topic for each true one, and their mean l1 distance."""
    distances = np.abs(truth[:, None] - learned[None]).sum(axis=2)
    rows, order = linear_sum_assignment(distances)
    return order, distances[rows, order].mean()


def nested_texts(families=3, documents=1500, seed=0):
    """Texts of three subjects to a family, and each one's subject. Kin share half their words."""
    random = np.random.default_rng(seed)
    letters = np.array([*"abcdefghijklmnopqrstuvwx"])
    leaves = random.integers(3 * families, size=documents)
    texts = []
    for leaf in leaves:
        stems = random.choice([f"kin{letters[leaf // 3]}", f"own{letters[leaf]}"], 16)
        texts.append(" ".join(map(str.__add__, stems, random.choice(letters[:15], 16))))
    return texts, leaves


def inflected_texts(documents):
    """Texts about three subjects, with markup, a phrase and several forms of some words."""
    subjects = [
        "parcel parcels arrived arrived arriving courier late delivery deliveries door street",
        "credit_card credit_card credit_cards charged charges refund refunds bank fee invoice",
        "password passwords reset login locked locking account accounts screen code browser",
    ]
    random = np.random.default_rng(0)
    drawn = (random.choice(subjects[n % 3].split(), 9) for n in range(documents))
    return [
        f"<p>The <span>{' and '.join(words)}</span> item{n % 40} lot{n // 40}</p>".replace("_", " ")
        for n, words in enumerate(drawn)
    ]


def write_matrix_market(path, matrix):
    """On Windows, SciPy cannot open a path that has accents."""
    with path.open("wb") as file:
        scipy.io.mmwrite(file, matrix)
