import pickle
import random
from importlib import metadata

import killick
import pytest
from killick import _core
from killick._report import excerpts
from killick._text import splitters

pytestmark = pytest.mark.filterwarnings("ignore::killick.KillickWarning")


def words_of(text, language="auto", **settings):
    return {*killick.count_words([text], language=language, **settings)[1]}


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "U.S.A. USA u.s.a U.S. UK U.K. i.e. IE", "usa u.s uk ie"),
        ("en", "late.The parcel.Courier Paris.They LATE.THE", "late parcel courier paris"),
        ("en", "J.K.Rowling Mr.Smith 2019.It", "jk rowling mr smith"),
        ("en", "node.js Node.Js ASP.NET ASP.Net", "node.js asp.net"),
        ("en", "System.Out java.util.List DateTime.Now", "system.out java.util.list datetime.now"),
        (
            "en",
            "Ｃ＋＋ ＣＯＶＩＤ－１９ soft\u200bware \u202bsoftware\u202c",
            "c++ covid-19 software",
        ),
        ("en", "dog's DOG’S dogs' dog‘s API Chloé", "dog dogs api chloé"),
        ("de", "Straße STRASSE STRAẞE Paket.Kurier", "strasse paket kurier"),
        ("tr", "Işık IŞIK ışık KAPI KIYAFET Irak IRAK", "ışık kapı kıyafet ırak"),
        ("tr", "İSTANBUL'DA Istanbul’un 2020'de Kur'an'ı", "istanbul kur'an"),
        ("tr", "LINUX Linux'ta Intel ID O'Brien", "linux intel id o'brien"),
        ("az", "BAKI Bakı'da QIZ BMT-nin", "bakı qız bmt"),
        (
            "ru",
            "самолёт САМОЛЕТ самоле\u0301т поздно.Курьер США С.Ш.А.",
            "самолет поздно курьер сша",
        ),
        ("uk", "м'ясо м’ясо мʼясо м‘ясо", "м'ясо"),
        ("el", "οδός ΟΔΟΣ οδόσ προϊόν ΠΡΟΪΟΝ", "οδος προϊον"),
        ("ro", "ştiinţă știință ŞTIINŢĂ site-ul site", "știință site"),
        ("ar", "كِتَاب كتـــاب الكتاب والكتاب بالكتاب للكتاب کتاب", "كتاب"),
        ("ar", "أحمد احمد الإسلام اسلام مستشفى مستشفي", "احمد اسلام مستشفي"),
        ("ar", "الله ألمانيا المانيا والدة وزير التزام الالتزام", "الله المانيا والدة وزير التزام"),
        ("fa", "كتاب کتاب ايران ایران نامه\u200cها نامهها البرز", "کتاب ایران نامهها البرز"),
        ("ur", "پاكستان پاکستان شهر شہر", "پاکستان شہر"),
        ("he", "שָׁלוֹם שלום צה״ל צהל מנכ״לים", "שלום צהל מנכלים"),
        ("he", 'בית־ספר בית-ספר ובית ה-API ועדה ב"ירושלים"', "בית ספר api ועדה ירושלים"),
        ("he", 'צה"ל צהל מנכ"לים', "צהל מנכלים"),
        ("hi", "\u095bमीन ज\u093cमीन जमीन लड\u093cका क्\u200dषेत्र क्षेत्र", "जमीन लड\u093cका क्षेत्र"),
        ("hi", "हिन्दी हिंदी सम्बन्ध संबंध ठण्डा ठंडा जन्म", "हिंदी संबंध ठंडा जन्म"),
        ("fr", "jusqu'à l'école qu'à", "école"),
        ("vi", "hoà hòa thuỷ thủy khoẻ quý hoàn", "hòa thủy khỏe quý hoàn"),
        ("fr", "l'école qu'l'école dit-il rendez-vous", "école dit rendez-vous"),
        ("it", "dell'FBI sull'acqua senz'acqua", "fbi acqua"),
        ("ca", "l'aigua porta'l porta-la", "aigua porta"),
        ("br", "c'hoari C’HOARI", "c'hoari"),
        ("fi", "EU:n EU:ssa EU:lle", "eu"),
        ("sv", "EU:s tv:n sms:et", "eu tv sms"),
        ("hu", "NATO-ban NATO-nak 2020-ban e-mail", "nato e-mail"),
        ("pl", "Kennedy'ego SMS-a SMS-ów Bielsko-Biała", "kennedy sms bielsko-biała"),
        (
            "ja",
            "ｻｰﾊﾞｰ、サーバを再起動してください。説明書を読みました",
            "サーバー 再起動 説明書 読む",
        ),
        ("ja", "Node.jsとC++の電池がなくなってしまいました", "node.js c++ 電池 なくなる"),
        ("ko", "#환불 (환불)는", "환불"),
        (
            "ko",
            "배송이 배송은 학교에서 API를 늦었어요 고양이 고양이가",
            "배송 학교 api 늦다 고양이",
        ),
    ],
)
def test_one_word_is_one_word(language, text, words):
    assert words_of(text, language) == {*words.split()}


@pytest.mark.parametrize(
    ("text", "words"),
    [("KAPI kırık", "kapı kırık"), ("الكتاب الجديد", "كتاب جديد"), ("ספר ובית", "ספר בית")],
)
def test_letters_show_a_language_that_has_no_function_word_in_the_text(text, words):
    assert words_of(text) == {*words.split()}


def test_without_cleaning_only_case_and_normal_form_are_unified():
    text = "Straße самолёт U.S.A. late.The Ankara'da KAPI 배송이"
    assert words_of(text, ["tr", "ko"], clean=False) == {*text.lower().replace(". ", " ").split()}


TURKISH = "Bu bir paket ve ben onu çok ama daha sonra için gibi ile her KAPI Ankara'da SICAK"


def fitted(*texts, **settings):
    return killick.TopicModel(1, **settings).fit(
        [f"{text} only{i}" for i, text in enumerate(texts * 3)]
    )


def test_a_detected_language_has_its_rules_in_a_saved_model_and_in_evidence(tmp_path):
    fitted(TURKISH).save(tmp_path / "model")
    model = killick.load(tmp_path / "model")
    assert {"kapı", "ankara", "sıcak"} <= {*model.vocabulary_}
    assert model.infer(["SICAK Ankara'nın kapı"]).tokens.tolist() == [3]
    text = "Ankara'nın KAPI U.S.A. A.B.D"
    pieces = excerpts.excerpt(text, ["ankara", "kapı", "abd"], "", model._model.analyzer)
    assert pieces[1::2] == ["Ankara", "KAPI", "A.B.D"]


def test_a_languages_rules_reach_text_that_was_set_aside_for_lack_of_memory(tmp_path):
    def vocabulary(storage):
        counter = _core.TextCounter(_core.Workers(2, None), storage, _core.Cleaning.all())
        chance = random.Random(0)
        for batch in range(3):
            # In a fixed order the words would be boilerplate, which shows no language.
            starts = [" ".join(chance.sample(TURKISH.split(), 12)) for _ in range(1000)]
            counter.add([f"{start} SIRA{batch}K{i}'de" for i, start in enumerate(starts)])
        options = _core.AnalyzerOptions()
        options.min_documents = 1
        return counter.analyze(options, _core.UserWords([], _core.HiddenWords(), [])).vocabulary

    in_epochs = vocabulary(_core.Storage(memory=1 << 22, reserved=0, folder=str(tmp_path)))
    assert "sıra0k0" in in_epochs
    assert in_epochs == vocabulary(_core.Storage())


def test_a_pickled_stop_word_goes_in_a_language_that_is_found_later():
    model = pickle.loads(pickle.dumps(killick.TopicModel(1, extra_stop_words=["SICAK"])))
    assert "sıcak" not in model.fit([f"{TURKISH} only{i}" for i in range(3)]).vocabulary_


JAPANESE = "カスタマーサポートで説明書を読みましたが、ログインできませんでした"
KOREAN = "배송이 늦어서 환불을 요청했습니다"


@pytest.fixture
def uninstall(monkeypatch):
    def absent(package):
        raise metadata.PackageNotFoundError(package)

    return lambda: monkeypatch.setattr(splitters.metadata, "version", absent)


@pytest.mark.parametrize(
    ("text", "language", "word", "written"),
    [(JAPANESE, "japanese", "読む", "読み"), (KOREAN, "korean", "환불", "환불을")],
)
def test_a_model_needs_the_extra_that_split_its_words(
    tmp_path, uninstall, text, language, word, written
):
    fitted(text).save(tmp_path / "model")
    analyzer = killick.load(tmp_path / "model")._model.analyzer
    assert excerpts.excerpt(text, [word], "", analyzer)[1::2] == [written]
    uninstall()
    model = killick.load(tmp_path / "model")
    assert word in model.vocabulary_
    with pytest.raises(killick.KillickError, match=rf"killick\[{language}\]"):
        model.transform([text])


@pytest.mark.parametrize(
    ("text", "language", "word"),
    [(JAPANESE, "japanese", "カスタマーサポート"), (KOREAN, "korean", "배송이")],
)
def test_a_model_that_was_fitted_without_an_extra_stays_without(
    monkeypatch, uninstall, text, language, word
):
    uninstall()
    with pytest.warns(killick.KillickWarning, match=rf"killick\[{language}\]"):
        model = fitted(text)
    before = model.infer([text]).tokens.tolist()
    monkeypatch.undo()
    assert word in model.vocabulary_
    assert not {"せん", "でき", "した"} & {*model.vocabulary_}
    assert pickle.loads(pickle.dumps(model)).infer([text]).tokens.tolist() == before
