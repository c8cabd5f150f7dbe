import unicodedata

import killick
import numpy as np
import pytest
from killick._text import unicode


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Café STRASSE Straße ÉCOLE", "café strasse école"),
        (unicodedata.normalize("NFD", "Café crème"), "café crème"),
        ("किसान खेती करते हैं।", "किसान खेती करते हैं"),
        ("银行利率，GDP", "银行 利率 gdp"),
        ("L’économie d'État dell'arte o'clock", "économie état arte o'clock"),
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


@pytest.mark.parametrize("form", ["NFC", "NFKD"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ฉันทำงานที่สำนักงานประจำจังหวัด", "ฉัน ทำงาน ที่ สำนักงาน ประจำ จังหวัด"),
        ("น้ำมัน", "น้ำมัน"),
        ("น\u0e4d\u0e49\u0e32มัน \u0e40\u0e40มว", "น้ำมัน แมว"),
        ("ຂ້ອຍເຮັດວຽກຢູ່ສຳນັກງານປະຈຳແຂວງ", "ຂ້ອຍ ເຮັດວຽກ ຢູ່ ສຳນັກງານ ປະຈຳ ແຂວງ"),
        ("ໜັງສືໃໝ່", "ໜັງສື ໃໝ່"),
        ("\u2fa6融\u2f8f业", "金融 行业"),
        ("col·legi noveŀla", "col.legi novel.la"),
        ("ինչո՞ւ ג׳ירפה", "ինչու ג'ירפה"),
    ],
)
def test_normalising_breaks_no_word(text, words, form):
    found = killick.count_words([unicodedata.normalize(form, text)], stop_words=None)[1]
    assert sorted(found) == sorted(words.split())


def test_the_first_rules_still_spell_words_as_the_models_made_with_them_do():
    pieces = ["ประจำจังหวัด", "ໃໝ່", "col·legi"]
    assert unicode.normalise(pieces, version=unicode.FIRST_VERSION) == [
        "ประ จ\u0e4d\u0e32 จังหวัด",
        "ໃ\u0eab\u0ea1່",
        "col legi",
    ]


def test_a_piece_is_normalised_alike_whatever_its_neighbours():
    pieces = ["北京", "大学", "", "\u0301é", "ΟΔΟΣ", "Σα", "ภาษา\nไทย", "l", "·l", "ｶ", "ﾞ中"] * 100
    alone = {piece: unicode.normalise([piece])[0] for piece in set(pieces)}
    assert unicode.normalise(pieces) == [alone[piece] for piece in pieces]
    assert alone["ภาษา\nไทย"] == "ภาษา ไทย"


def test_the_users_stop_words_are_normalised_like_the_text():
    assert killick.count_words(["the CAFÉ tea"], stop_words=["Cafe\u0301", "TEA"])[1] == ["the"]


def test_copies_do_not_make_their_words_common_or_their_rare_words_frequent():
    texts = [f"group{i % 4} kind{i % 5}" for i in range(60)]
    repeated = "group0 " + " ".join(f"rare{i}" for i in range(25))
    assert (
        killick.count_words(texts + [repeated] * 200)[1]
        == killick.count_words([*texts, repeated])[1]
    )


GERMAN = "Die Bank und der Staat haben das Geld nicht, weil es von einem Kind mit dem Zug war"
FRENCH = "La banque et le pays ne sont pas dans une crise, mais il y a des dettes pour nous"
CHINESE = "我们的银行和他们在这个城市也有利率，但是因为你没有就可以了"
THAI = "ธนาคารและรัฐบาลจะไม่ได้มีการลดดอกเบี้ยในปีนี้เพราะเขาเป็นของเรา"


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ([GERMAN], "bank staat geld kind zug"),
        ([GERMAN, FRENCH], "bank staat geld kind zug banque pays crise dettes"),
        ([CHINESE], "银行 城市 利率"),
        ([THAI], "ธนาคาร รัฐบาล ลด ดอกเบี้ย ปี"),
        (
            ["The war is not over, and they will die if we do not come to them in time"],
            "war die come time",
        ),
    ],
)
def test_stop_words_follow_the_language(texts, words):
    found = set(killick.count_words(texts)[1])
    assert set(words.split()) <= found
    assert len(found) <= len(words.split()) + 2


def test_the_language_can_be_named_and_the_list_added_to():
    assert killick.count_words(["die Bank the Geld"], language="de", extra_stop_words=["GELD"])[
        1
    ] == ["bank", "the"]
    assert "estado" not in killick.stop_words("spanish")


def test_chinese_and_japanese_are_split_with_or_without_spaces():
    assert killick.count_words(["银行利率GDP"])[1] == killick.count_words(["银行 利率 GDP"])[1]
    assert {"東京", "銀行", "コンピューター"} <= set(
        killick.count_words(["東京の銀行でコンピュータを使う"], language="ja")[1]
    )


def spoken_texts():
    themes = [
        "Social security benefits. Pensions, doctors; a pension. A doctor has benefit",
        "United States armies, ships. The army does sail; ships sailing. Doe",
    ]
    return [f"{themes[i % 2]} only{i}" + " social" * (i == 0) for i in range(60)]


@pytest.mark.filterwarnings("ignore::killick.KillickWarning")
@pytest.mark.parametrize("jobs", [1, 3])
def test_stems_show_real_words_and_phrases_stop_at_punctuation(tmp_path, jobs):
    model = killick.TopicModel(2, stem=True, phrases=True, n_jobs=jobs)
    texts = [f"{text} {'filler ' * (i % 7)}" for i, text in enumerate(spoken_texts())]
    proportions = model.fit_transform(texts)
    assert {"social security", "united states", "ships", "doe"} <= set(model.vocabulary_)
    assert not {"armi", "unit", "benefits pensions", "pensions doctors"} & set(model.vocabulary_)
    removed = {row.word: row for row in model.removed_words_}
    assert removed["army"] == ("army", "stemmed", 30, "armies")
    assert (removed["does"].reason, removed["social"].reason) == ("stop word", "rare")

    model.save(tmp_path / "model")
    model = killick.load(tmp_path / "model")
    assert np.array_equal(model.transform(texts), proportions)
    new = ["SOCIAL  securities", "social, security", "social 1 security", "shipping does"]
    assert model.infer(new).tokens.tolist() == [1, 0, 0, 1]


def test_the_command_reads_a_pipe_splits_it_and_lists_what_it_removed(run, tmp_path):
    table = "name;text\n" + "".join(
        f'n{i};"{text}\n\n{text}"\n' for i, text in enumerate(spoken_texts())
    )
    options = "--split", "paragraphs", "--phrases", "--removed-words", "removed.csv"
    assert "120 documents" in run("fit", "-", "-k", 2, "-o", "model", *options, input=table).stderr
    assert "only7,rare," in (tmp_path / "removed.csv").read_text()
    rows = run(
        "infer", "model", "-", "--id", "name", "--split", "paragraphs", input=table
    ).stdout.splitlines()
    assert rows[0].endswith(",source")
    assert (rows[4].split(",")[0], rows[4].split(",")[-1]) == ("n1#2", "n1")
