"""Finds the words of Japanese and Korean, which join particles and endings to them.

A model records the name of its splitter, and gets that one or an error.
"""

import functools
import threading
from collections.abc import Callable, Iterator
from importlib import metadata
from typing import Any, NamedTuple

import regex

from killick._core import KillickError
from killick._text import unicode


class Morpheme(NamedTuple):
    start: int
    end: int
    word: str
    """The dictionary's form. It is empty for a particle or an ending."""


# An analyser needs no more than a sentence, and its time grows faster than its input.
_SENTENCE = regex.compile(r"[^。]{1,1000}。?")
# These help an analyser, so they outlast the normal form.
_BETWEEN_PUNCTUATION = regex.compile(r"[^。、「」]+")
_JAPANESE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]")
_KATAKANA = regex.compile(r"\p{Katakana}[\p{Katakana}ー]*")
_KANJI = regex.compile(r"\p{Han}+")
_HANGUL = regex.compile(r"\p{Hangul}")

# UniDic's nouns, pronouns, verbs, adjectives of both kinds, adverbs, determiners and conjunctions.
_JAPANESE_WORDS = {"名詞", "代名詞", "動詞", "形容詞", "形状詞", "副詞", "連体詞", "接続詞"}
# Prefixes and suffixes of politeness, number and time, which make no new word.
_LOOSE_AFFIXES = {*"御様氏君殿達等各毎中後時上内用的第約全同本"}
# A tagger's nodes last only until its next sentence.
_TAGGING = threading.Lock()


@functools.cache
def _tagger() -> Any:
    import fugashi
    import unidic_lite

    # By default fugashi would prefer another dictionary that happened to be installed.
    return fugashi.GenericTagger(f'-r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"')


@functools.lru_cache(maxsize=1 << 16)
def _unidic_entry(surface: str, features: str) -> tuple[str, str]:
    """A morpheme's part of speech, and its word."""
    fields = features.split(",")
    part, kind = fields[:2]
    # An unknown word has neither.
    lemma, base_form = (fields[7], fields[10]) if len(fields) > 10 else (surface, surface)
    if part in ("接頭辞", "接尾辞"):
        makes_word = _KANJI.fullmatch(surface) and surface not in _LOOSE_AFFIXES
        return part, surface if makes_word else ""
    is_auxiliary = kind == "助動詞語幹" or (part, kind) == ("動詞", "非自立可能")
    if part not in _JAPANESE_WORDS or kind == "数詞" or is_auxiliary:
        return "", ""
    # A loan word has one lemma for all its spellings, such as サーバー-server.
    loan = lemma.partition("-")[0]
    is_loan = _KATAKANA.fullmatch(surface) and _KATAKANA.fullmatch(loan)
    word = loan if is_loan else base_form
    return part, word if unicode.is_word(word) else ""


def _by_unidic(sentence: str) -> list[Morpheme]:
    """UniDic's units are so short that 再起動 and 説明書 have to be put together again."""
    with _TAGGING:
        nodes = [(node.surface, node.feature_raw) for node in _tagger()(sentence)]
    found: list[Morpheme] = []
    end, last_part = 0, ""
    for surface, features in nodes:
        start = sentence.index(surface, end)
        end = start + len(surface)
        if not _JAPANESE.search(surface):
            continue
        part, word = _unidic_entry(surface, features)
        joins = (last_part, part) in (("接頭辞", "名詞"), ("名詞", "接尾辞"))
        if joins and word and found[-1].end == start:
            first = found.pop()
            start, word, part = first.start, sentence[first.start : end], "名詞"
        elif part in ("接頭辞", "接尾辞"):
            part, word = part if word else "", ""
        found.append(Morpheme(start, end, word))
        last_part = part
    return found


# ICU knows no endings, and cuts them into pieces of this kind.
_FRAGMENT = regex.compile(r"\p{Hiragana}{1,2}|\p{Han}っ")
_RUN_OF_JAPANESE = regex.compile(rf"({_KATAKANA.pattern})|[\p{{Han}}\p{{Hiragana}}]+")


def _by_icu(sentence: str) -> Iterator[Morpheme]:
    """ICU would also cut up the loan words that it does not know, so katakana stays whole."""
    for run in _RUN_OF_JAPANESE.finditer(sentence):
        start = run.start()
        for word in [run[0]] if run[1] else unicode.broken(run[0]):
            counts = unicode.is_word(word) and not _FRAGMENT.fullmatch(word)
            yield Morpheme(start, start + len(word), word if counts else "")
            start += len(word)


# Kiwi's nouns, pronouns, roots, adverbs, determiners and unknown words; then verbs and adjectives.
_KOREAN_WORDS = ("NNG", "NNP", "NP", "XR", "MA", "MM", "UN")
_KOREAN_STEMS = ("VV", "VA")
# A bracket or a quotation mark parts these from their noun, and alone they look like other words.
_LONE_PARTICLES = {"은", "는", "을", "를", "의", "에", "와", "과", "로", "으로", "라고", "이라고"}


@functools.cache
def _kiwi() -> Any:
    from kiwipiepy import Kiwi

    # It sees one word with its endings at a time, so it needs no names of several words.
    return Kiwi(num_workers=1, load_multi_dict=False, load_typo_dict=False)


def _by_kiwi(sentence: str) -> Iterator[Morpheme]:
    if sentence in _LONE_PARTICLES:
        yield Morpheme(0, len(sentence), "")
        return
    prefix = None
    # With its usual options it would take a hashtag for one token.
    for token in _kiwi().tokenize(sentence, match_options=0):
        if not _HANGUL.search(token.form):
            continue
        start, word = token.start, ""
        if token.tag.startswith(_KOREAN_STEMS):
            word = f"{token.form}다"
        elif token.tag.startswith(_KOREAN_WORDS):
            word = token.form
            if prefix and prefix.end == start:
                start, word = prefix.start, prefix.form + word
        prefix = token if token.tag == "XPN" else None
        yield Morpheme(start, token.end, word)


class _Splitter(NamedTuple):
    language: str
    morphemes: Callable[[str], Any]
    packages: dict[str, str]
    """Those of the language's extra, each with the start of the versions that split alike."""


# A language gets the first of its splitters that is installed.
_SPLITTERS = {
    "unidic-lite 1.0": _Splitter("japanese", _by_unidic, {"fugashi": "", "unidic-lite": "1.0."}),
    "icu": _Splitter("japanese", _by_icu, {}),
    "kiwipiepy 0.24": _Splitter("korean", _by_kiwi, {"kiwipiepy": "0.24."}),
}


def _is_installed(name: str) -> bool:
    try:
        packages = _SPLITTERS[name].packages.items()
        return all(metadata.version(package).startswith(start) for package, start in packages)
    except metadata.PackageNotFoundError:
        return False


def name_for(language: str) -> str:
    """The splitter of a new vocabulary. It is empty if the language has none here."""
    own = (name for name, splitter in _SPLITTERS.items() if splitter.language == language)
    return next(filter(_is_installed, own), "")


def uses_extra(name: str) -> bool:
    return name in _SPLITTERS and bool(_SPLITTERS[name].packages)


def _installed(name: str) -> _Splitter:
    if name not in _SPLITTERS:
        raise KillickError(
            f"the words were split by {name!r}, which this killick lacks; upgrade it"
        )
    splitter = _SPLITTERS[name]
    if not _is_installed(name):
        raise KillickError(
            f"the {splitter.language.title()} words were split by {name}, which is not installed "
            f"here; run: pip install 'killick[{splitter.language}]'"
        )
    return splitter


def _sentences(text: str) -> list[str]:
    normal = _BETWEEN_PUNCTUATION.sub(lambda found: unicode.normal_form(found[0]), text)
    return [*_SENTENCE.findall(normal)]


def _words(piece: str, splitter: _Splitter) -> Iterator[str]:
    """What lies between the morphemes is in another script, and is split as it is anywhere."""
    for sentence in _sentences(piece):
        done = 0
        last = Morpheme(len(sentence), len(sentence), "")
        for start, end, word in (*splitter.morphemes(sentence), last):
            if between := sentence[done:start].strip(" 。、「」"):
                yield between if between.isascii() else unicode.normalise([between])[0]
            if word:
                yield word
            done = max(done, end)


def split(pieces: list[str], name: str) -> list[str]:
    """As `unicode.normalise`, but with the words that the named splitter finds."""
    splitter = _installed(name)
    return [" ".join(_words(piece, splitter)) for piece in pieces]


def written_forms(text: str, name: str) -> set[tuple[str, str]]:
    """Each word that the named splitter finds: as the text has it, and as it is counted."""
    splitter = _installed(name)
    return {
        (sentence[start:end], word)
        for sentence in _sentences(text)
        for start, end, word in splitter.morphemes(sentence)
        if word
    }
