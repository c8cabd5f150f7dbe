"""Which parts of a text a model counts."""

from itertools import chain, islice

from killick import _core

# Punctuation of any script ends one, since a footer may follow unspaced text at once.
_PIECE = r"[\p{L}\p{M}\p{N}\p{Cf}'’&+#_.\-]+"


def boilerplate_in(text: str, analyzer: _core.Analyzer) -> list[tuple[int, int]]:
    """The spans, in order, of the pieces of the text that lie wholly in boilerplate."""
    passages = analyzer.boilerplate
    if not passages:
        return []
    import regex

    pieces = [*regex.finditer(_PIECE, text)]
    answers = [answer.split() for answer in analyzer.words_of([piece[0] for piece in pieces])]
    taken = iter(_core.words_in_boilerplate(passages, [*chain.from_iterable(answers)]))
    return [
        piece.span()
        for piece, words in zip(pieces, answers, strict=True)
        if words and sum(islice(taken, len(words))) == len(words)
    ]


def of(text: str, analyzer: _core.Analyzer) -> str:
    """The text without its markup, quoted replies and boilerplate."""
    cleaned = _core.clean_text(text, analyzer.cleaning)
    edges = [0, *chain.from_iterable(boilerplate_in(cleaned, analyzer)), len(cleaned)]
    kept = [cleaned[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if len(kept) > 1:  # The marks between the words of boilerplate go with them.
        kept = [stretch for stretch in kept if any(map(str.isalnum, stretch))]
    return " ".join(" ".join(kept).split())
