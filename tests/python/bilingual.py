"""Made-up English and German, in which "war" and "man" are words of both."""

import numpy as np

ENGLISH = "the of and is with for that this from they have not are by"
GERMAN = "der das und ist mit nicht ein von den auch sich war man für"
SUBJECTS = [
    (ENGLISH, "war man army fleet siege"),
    (ENGLISH, "apple pear plum lemon orchard"),
    (GERMAN, "zug bahnhof gleis wagen ware"),
]


def bilingual_texts(count, seed=0):
    """Every third one is German."""
    random = np.random.default_rng(seed)
    texts = []
    for number in range(count):
        drawn = [random.choice(words.split(), 10) for words in SUBJECTS[number % 3]]
        texts.append(" ".join(np.transpose(drawn).ravel()))
    return texts
