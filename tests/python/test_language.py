import unicodedata

import killick
import pytest


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Café STRASSE Straße ÉCOLE", "café strasse straße école"),
        (unicodedata.normalize("NFD", "Café crème"), "café crème"),
        ("किसान खेती करते हैं।", "किसान खेती करते हैं"),
        ("银行利率，GDP", "银行 利率 gdp"),
        ("«Москва» и мир", "москва мир"),
        ("C++ C# S3 covid-19 don’t", "c++ c# s3 covid-19"),
        ("bill interest state computer research", "bill interest state computer research"),
        (
            "ﬁnal soft\u00adware Acme™ no\u00a0break 👍🏽good❤️ ＡＢＣ",
            "final software acme break good abc",
        ),
        ("The nation’s 1,000 U.S. ships—sunk…", "nation u.s ships sunk"),
    ],
)
def test_words(text, words):
    assert sorted(killick.count_words([text])[1]) == sorted(words.split())


def test_the_users_stop_words_are_normalised_like_the_text():
    assert killick.count_words(["the CAFÉ tea"], stop_words=["Cafe\u0301", "TEA"])[1] == ["the"]


def test_copies_do_not_make_their_words_common_or_their_rare_words_frequent():
    texts = [f"group{i % 4} kind{i % 5}" for i in range(60)]
    repeated = "group0 " + " ".join(f"rare{i}" for i in range(25))
    assert (
        killick.count_words(texts + [repeated] * 200)[1]
        == killick.count_words([*texts, repeated])[1]
    )
