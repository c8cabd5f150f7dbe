"""Texts on three subjects, and a campaign of form letters to plant among them."""

import itertools

import numpy as np

_SYLLABLES = ["ba", "ke", "li", "mo", "nu", "pa", "re", "si", "to", "vu"]
_WORDS = ["".join(three) for three in itertools.product(_SYLLABLES, repeat=3)]
SUBJECTS = [_WORDS[:150], _WORDS[150:300], _WORDS[300:450]]
FORM = _WORDS[450:500]
_NAMES = _WORDS[500:540]


def subject_texts(count, length=30, stock=150):
    """Text i is on subject i % 3, and uses its first `stock` words."""
    random = np.random.default_rng(0)
    return [" ".join(random.choice(SUBJECTS[i % 3][:stock], length)) for i in range(count)]


def letters(count, reordered=False):
    """Each lacks a few words of the form, and has a name and a sentence of its own.

    Reordered letters repeat no passage, so they cannot be taken for boilerplate.
    """
    random = np.random.default_rng(1)
    made = []
    for number in range(count):
        words = [word for word in FORM if random.random() > 0.03]
        place = random.integers(len(words))
        words[place:place] = random.choice(SUBJECTS[number % 3], 6)
        words.append(random.choice(_NAMES))
        made.append(" ".join(random.permutation(words) if reordered else words))
    return made
