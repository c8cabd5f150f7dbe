import unicodedata
from importlib import resources

import killick
import pytest
import regex
from killick import _core
from killick._text import unicode

FOLDER = resources.files("killick._text") / "stop_lists"
IN_FILES = sorted(set(_core.language_names()) - {"english"})

# What each alphabet has beyond a to z. Text read in the wrong code page has other letters.
BEYOND_ASCII = {
    "afrikaans": "áéêë",
    "azerbaijani": "çəğıöşü",
    "breton": "ñù",
    "catalan": "àçèéíïòóú",
    "croatian": "čćđšž",
    "czech": "áčďéěíňóřšťúůýž",
    "danish": "æøå",
    "esperanto": "ĉĝĥĵŝŭ",
    "estonian": "äöõüšž",
    "finnish": "äö",
    "french": "àâçèéêîôùû",
    "galician": "áéíñóú",
    "german": "äöüß",
    "hausa": "ɓɗƙ",
    "hungarian": "áéíóöőúüű",
    "irish": "áéíóú",
    "italian": "àèéìòù",
    "kurdish": r"çêîşû\p{Arabic}",
    "latvian": "āčēģīķļņšūž",
    "lithuanian": "ąčęėįšųūž",
    "norwegian": "æøå",
    "polish": "ąćęłńóśźż",
    "portuguese": "àáâãçéêíóôõú",
    "romanian": "ăâîșțşţ",
    "slovak": "áäčďéíĺľňóôŕšťúýž",
    "slovenian": "čšž",
    "spanish": "áéíñóú",
    "swedish": "åäö",
    "turkish": "âçğıöşü",
    "vietnamese": "àáâãèéêìíòóôõùúýăđĩũơưạ-ỹ",
    "yoruba": "àáèéìíòóùúńẹọṣ\u0300\u0301",
}
OTHER_ALPHABETS = {
    "arabic": "ء-ي\u064b",
    "armenian": "ա-ֆ",
    "bengali": r"\p{Bengali}",
    "bulgarian": "а-ъьюя",
    "chinese": r"\p{Han}",
    "greek": "ά-ώ",
    "gujarati": r"\p{Gujarati}",
    "hebrew": "א-ת",
    "hindi": r"\p{Devanagari}",
    "japanese": r"\p{Han}\p{Hiragana}",
    "korean": "가-힣",
    "marathi": r"\p{Devanagari}",
    "persian": "ء-يپچژکگی",
    "russian": "а-яё",
    "thai": r"\p{Thai}",
    "ukrainian": "а-щьюяєіїґ",
    "urdu": r"\p{Arabic}",
}


def words_of(text, **settings):
    return set(killick.count_words([text], **settings)[1])


def detected(text):
    words = " ".join(unicode.normalise(text.split())).split()
    return _core.detect_languages([(word, words.count(word) / len(words)) for word in set(words)])


def test_every_language_has_a_list_and_every_list_a_language():
    assert len(_core.language_names()) == 59
    assert sorted(path.name for path in FOLDER.iterdir()) == [f"{name}.txt" for name in IN_FILES]


@pytest.mark.parametrize("language", IN_FILES)
def test_a_list_has_whole_words_of_its_alphabet_once_each(language):
    written = regex.sub("#.*", "", (FOLDER / f"{language}.txt").read_text("utf-8")).split()
    assert sorted(written) == killick.stop_words(language)
    assert all(unicodedata.is_normalized("NFC", word) for word in written)
    assert unicode.normalise(written) == written
    # An entry that is counted as anything but itself would take some other word out.
    assert words_of(" ".join(written), stop_words=None, clean=False) == set(written)
    letters = OTHER_ALPHABETS.get(language) or "a-z" + BEYOND_ASCII.get(language, "")
    spelling = regex.compile(f"[{letters}]+(['.-][{letters}]+)*")
    assert [word for word in written if not spelling.fullmatch(word)] == []


@pytest.mark.parametrize(
    ("language", "function_words", "content_words"),
    [
        ("lt", "aš iš už prieš kažkas jūsų", "metai valstybė žmonės"),
        ("hu", "ők őt előtt között és", "nagy új ember magyar"),
        ("ro", "și şi si în ăsta niște nişte", "timp stat lucru"),
        ("ru", "ещё еще её ее это который", "время человек жизнь год"),
        ("el", "είναι ΕΙΝΑΙ της ΤΗΣ τησ ΑΥΤΟΣ", "μέσα χρόνια ζωή"),
        ("de", "dass daß außer ausser AUSSER", "macht recht ehe zeit"),
        ("es", "está según también", "estado estados bajo trabajo"),
        ("fr", "être sont très", "été or avions pouvoir"),
        ("it", "della perché perchè", "stato stati ora"),
        ("tr", "bir nasıl NASIL İÇİN", "zaman insan"),
        ("ar", "إلى الى أن ان التي التى", "علي امام يوم"),
        ("fa", "این اين که كه می\u200cشود", "کار دولت"),
        ("zh", "我们 我們 因为 因為", "人 国家 问题"),
        ("th", "สำหรับ ทำไม และ", "ทำงาน ผม"),
    ],
)
def test_function_words_go_in_each_spelling_and_content_words_stay(
    language, function_words, content_words
):
    found = words_of(f"{function_words} {content_words}", language=language)
    assert len(found) == len(content_words.split())
    assert found == words_of(content_words, language=language, stop_words=None)


@pytest.mark.parametrize("language", ["auto", "malay", "indonesian"])
def test_malay_keeps_its_subjects(language):
    subjects = """air bank bayaran ekonomi faedah harga kerajaan kes keselamatan kesihatan klinik
        kos mahkamah makanan parti pendidikan pinjaman polis politik rumah sekolah siasatan wang"""
    function_words = "ada adalah dan dari dengan ini itu kami kepada pada saya tidak untuk yang"
    assert words_of(f"{subjects} {function_words}", language=language) == set(subjects.split())


SENTENCES = {
    "danish": "Jeg ved ikke hvad der blev af pengene men vi har nogle efter at hun gav mig dem",
    "norwegian": "Jeg vet ikke hva som ble av pengene men vi har noen etter at hun ga meg dem",
    "swedish": "Jag vet inte vad som blev av pengarna men vi har några efter att hon gav mig dem",
    "czech": "Já jsem tam byl ale oni už nejsou ve městě protože to pro ně bylo velmi drahé",
    "slovak": "Ja som tam bol ale oni už nie sú v meste pretože to pre nich bolo veľmi drahé",
    "spanish": "Yo no sé si ella está con los niños pero hay una casa muy cara en el centro",
    "galician": "Eu non sei se ela está cos nenos pero hai unha casa moi cara no centro da vila",
    "portuguese": "Eu não sei se ela está com os filhos mas há uma casa muito cara no centro",
    "catalan": "Jo no sé si ella és amb els nens però hi ha una casa molt cara al centre",
    "malay": "Mereka tidak mahu ke sana kerana ia adalah untuk kami sahaja dan bukan awak",
    "indonesian": "Mereka tidak mau ke sana karena itu adalah untuk kami saja dan bukan kamu",
    "english": "lol ya im so done with this app bc it is not what they said and i do hate the os",
}


@pytest.mark.parametrize("language", SENTENCES)
def test_close_neighbours_are_told_apart(language):
    assert detected(SENTENCES[language]) == [language]


def test_a_second_language_must_explain_words_of_its_own():
    both = f"{SENTENCES['english']} {SENTENCES['czech']}"
    assert sorted(detected(both)) == ["czech", "english"]


@pytest.mark.parametrize(
    "text",
    [
        "how to parse json in os x via io module",
        "mortgage rates inflation bonds",
        "the café on the corner",
    ],
)
def test_titles_and_keywords_count_as_english(text):
    assert detected(text) == ["english"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Byen er en by med en have og en and", "by have and"),
        ("Un ours dans le but", "ours but"),
        ("Mae'r plant yn yr ysgol ac mae hi am gael paned o de neu goffi", "am"),
        ("ქართული ენა IT", "it"),
    ],
)
def test_the_english_list_is_not_applied_to_foreign_text(text, kept):
    assert set(kept.split()) <= words_of(text)
