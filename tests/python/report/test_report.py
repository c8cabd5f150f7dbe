"""The report, in Chromium."""

import csv
import hashlib
import re
import shutil

import killick
import numpy as np
import pytest
from killick._report import excerpts
from killick._report import page as report_page
from planted import THEMES, nested_texts, themed_texts
from playwright.sync_api import expect, sync_playwright

MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1><a href=//x>y</a>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a file, and at the end checks that it asked for nothing else and logged nothing."""
    context = browser.new_context(offline=True)
    page, faults = context.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))

    def visit(path, width=1200):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield visit
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    texts = themed_texts(300)
    texts[3] += " with a quince"
    model = killick.TopicModel(3, themes={"Fruit": "apple", "Music": "harp"}).fit(texts)
    path = tmp_path_factory.mktemp("report") / "report.html"
    years = [2000 + i % 5 for i in range(300)]
    model.report(texts, path, by=[i % 3 == 0 for i in range(300)], date=years, title="Three things")
    return model, path


def test_clicks_and_keys_open_topics(written, visit):
    model, path = written
    page = visit(path)
    assert page.title() == "Three things"
    tabs = page.get_by_role("tab")
    shown = {tuple(text.split("\n")[:2]) for text in tabs.all_inner_texts()}
    assert shown == {(str(topic.id), topic.name) for topic in model.topics()}
    page.get_by_role("tab", name="Music").click()
    panel = page.get_by_role("tabpanel")
    expect(panel.locator("h3")).to_contain_text("Music")
    expect(panel).to_contain_text("stable, 100% of refits")
    assert panel.locator(".js-plotly-plot").count() == 3
    assert set(panel.locator("mark").all_inner_texts()) <= set(
        model.topics(8)[model.topic_names_.index("Music")].words
    )
    assert panel.locator("mark").count() > 10
    page.keyboard.press("Home")
    page.keyboard.press("ArrowDown")
    expect(tabs.nth(1)).to_be_focused()
    expect(tabs.nth(1)).to_have_attribute("aria-selected", "true")
    for chart, mark, place in [("overview", ".point path", 2), ("map", ".point", 0)]:
        page.locator(f"#{chart}-chart").scroll_into_view_if_needed()
        page.locator(f"#{chart}-chart .trace").last.locator(mark).nth(place).click(force=True)
        wanted = tabs.nth(2) if chart == "overview" else page.locator("#topic-0")
        expect(wanted).to_be_focused()
    assert page.locator("#trend-charts .js-plotly-plot").count() == 3
    expect(page.locator("#groups-chart")).to_contain_text("* ")


def test_search(written, visit):
    page = visit(written[1])
    expect(page.locator("#sample")).to_be_hidden()
    page.get_by_label("Words", exact=True).fill("QUINCE with")
    expect(page.locator("#found")).to_have_text("1 of 300 documents")
    assert page.locator("#results mark").all_inner_texts() == ["with", "quince"]
    page.locator("#results button").click()
    expect(page.locator("#topic h3")).to_contain_text("Fruit")
    page.locator("#query").fill("(.*")
    expect(page.locator("#found")).to_have_text("0 of 300 documents")
    page.locator("#query").fill("")
    page.locator("#theme").select_option(str(written[0].topic_names_.index("Music")))
    expect(page.locator("#found")).to_have_text("100 of 300 documents")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#results li")).to_have_count(20)


def test_it_fits_a_phone(written, visit):
    page = visit(written[1], 340)
    page.locator("#groups summary").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.locator("#overview-chart .point").first.bounding_box()["width"] > 50


def test_markup_stays_text_everywhere(visit, tmp_path):
    tokens = [
        [*text.split()[1:], *[MARKUP] * 5 * (i % 3 == 0)]
        for i, text in enumerate(themed_texts(120))
    ]
    model = killick.TopicModel(3).fit(tokens).rename(1, MARKUP + " $title")
    labels = [MARKUP, "<!--"] * 60
    model.report(tokens, tmp_path / "r.html", by=labels, ids=labels, title=MARKUP)
    page = visit(tmp_path / "r.html")
    assert page.locator("h1").inner_text() == MARKUP
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert page.locator("main script, main img, main a:not([href^='#'])").count() == 0
    page.locator("#overview-chart .point").first.hover(force=True)
    expect(page.locator("#overview-chart")).to_contain_text("</script><script>")
    expect(page.locator("#topic-1")).to_contain_text(MARKUP + " $title")
    expect(page.locator("#results p").first).to_contain_text(MARKUP)
    assert page.locator("main a:not([href^='#'])").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_large_corpus_is_sampled_and_says_so(themed, visit, tmp_path):
    texts = [f"{text} <é> " * 3 for text in themed_texts(500)] * 200
    themed.report(texts, tmp_path / "r.html", stability=False)
    assert report_page._BYTES * 0.99 < (tmp_path / "r.html").stat().st_size < 15e6
    page = visit(tmp_path / "r.html")
    expect(page.locator("#sample")).to_contain_text("of the 100,000 documents")
    expect(page.locator("#summary")).to_contain_text("100,000")


def test_the_command_states_its_input_and_can_quote_nothing(themed, run, visit, tmp_path):
    themed.save(tmp_path / "m")
    with (tmp_path / "t.csv").open("w", newline="") as file:
        rows = [(f"{text} secret", "ab "[i % 3]) for i, text in enumerate(themed_texts(60))]
        csv.writer(file).writerows([("text", "team"), *rows])
    said = run("report", "m", tmp_path / "t.csv", "--by", "team", "--documents", 0, "-o", "r.html")
    assert "20 with no team" in said.stderr
    html = (tmp_path / "r.html").read_text()
    assert ". secret" not in html
    assert str(tmp_path) not in html
    page = visit(tmp_path / "r.html")
    digest = hashlib.sha256((tmp_path / "t.csv").read_bytes()).hexdigest()
    expect(page.locator("#methods")).to_contain_text(f"t.csv has the SHA-256 hash {digest}")
    expect(page.locator("#methods")).to_contain_text("tolerance = 0.02")
    assert page.locator("#search, #trends").count() == 0


def test_counts_and_one_topic_make_a_report_too(visit, tmp_path):
    counts, _ = killick.count_words(themed_texts(30))
    killick.TopicModel(1).fit(counts).report(counts, tmp_path / "r.html")
    expect(visit(tmp_path / "r.html").locator("#topic")).to_contain_text("100.0%")


@pytest.mark.parametrize(
    ("text", "evidence", "stemmer", "marked"),
    [
        ("A cart, the Art of art's smart", ["art"], "", ["Art", "art"]),
        ("Taxes and taxing taxis", ["tax"], "english", ["Taxes", "taxing"]),
        ("C++ and Social Security", ["c++", "social security"], "", ["C++", "Social", "Security"]),
        ("今天股票市场上涨", ["股票"], "", ["股票"]),
        ("x " * 900 + "the STRASSE, the Straße", ["straße"], "", ["Straße"]),
    ],
)
def test_evidence_is_marked_as_it_was_counted(text, evidence, stemmer, marked):
    pieces = excerpts.excerpt(text, evidence, stemmer)
    assert [piece for piece in pieces[1::2] if piece != "STRASSE"] == marked
    assert "".join(pieces).strip("… ") in text


def test_split_documents_are_counted_whole_with_their_parts_beside_them(written, visit, tmp_path):
    texts = themed_texts(90)
    wholes = ["\n\n".join(texts[first : first + 3]) for first in range(0, 90, 3)]
    written[0].report(wholes, tmp_path / "r.html", split="paragraphs", stability=False)
    figures = visit(tmp_path / "r.html").locator("header .figures")
    assert figures.inner_text().split()[:4] == ["Documents", "30", "Parts", "90"]


def mixed_complaints():
    """Fruit is what one shop's customers write about, and that shop is sampled more each year.

    Music truly rises, in both shops.
    """
    random = np.random.default_rng(0)
    years = random.integers(2015, 2021, 3000)
    is_grocer = random.random(3000) < (years - 2014) / 7
    fruit, music = np.where(is_grocer, 0.6, 0.1), 0.05 + 0.04 * (years - 2015)
    themes = [random.choice(3, p=[f, 1 - f - m, m]) for f, m in zip(fruit, music, strict=True)]
    texts = [" ".join(random.choice(THEMES[theme], 12)) for theme in themes]
    model = killick.TopicModel.from_topics(np.kron(np.eye(3), np.ones(8)), np.ravel(THEMES))
    for id_, name in enumerate(["Fruit", "Travel", "Music"]):
        model.rename(id_, name)
    shops = np.where(is_grocer, "grocer", "kiosk")
    return model, {"text": texts, "year": years, "shop": shops}, np.array(themes)


def test_it_opens_with_findings_that_survive_a_change_of_mix(visit, tmp_path):
    model, table, themes = mixed_complaints()
    model.report(table, tmp_path / "r.html", "shop", "year", text="text", stability=False)
    page = visit(tmp_path / "r.html")
    assert page.locator("main section").first.get_attribute("id") == "findings"
    sentences = page.locator("#findings li").all_inner_texts()

    def share(theme, column, value):
        return f"{np.mean(themes[table[column] == value] == theme):.1%}"

    assert (
        f"Fruit makes up {np.mean(themes == 0):.1%} of the average document, and is the main "
        f"theme of {np.sum(themes == 0):,} documents."
    ) in sentences
    first, last = share(2, "year", 2015), share(2, "year", 2020)
    assert f"Music rose on the whole, from {first} in 2015 to {last} in 2020." in sentences
    assert not [one for one in sentences if one.startswith(("Fruit rose", "Music is"))]
    [fruit] = (one for one in sentences if one.startswith("Fruit is"))
    assert share(0, "shop", "grocer") in fruit
    expect(page.locator("#findings")).to_contain_text(
        "fades or reverses among documents of the same shop"
    )
    before_methods = page.locator("main").inner_text().partition("\nMethods\n")[0]
    assert not re.search(r"CR2|Satterthwaite|false discovery|--\w|`", before_methods)
    expect(page.locator("#methods")).to_contain_text("CR2")

    page.locator("#findings li", has_text="Music rose").get_by_role("link").press("Enter")
    expect(page.locator("#topic h3")).to_contain_text("Music")
    expect(page.locator("#topic-trend")).to_be_in_viewport()
    expect(page.locator("#topic")).to_contain_text("Average share")


def test_controls_adjust_a_report_and_chance_is_no_finding(visit, tmp_path):
    model, table, _ = mixed_complaints()
    table["coin"] = np.arange(3000) % 2
    model.report(table, tmp_path / "r.html", "coin", text="text", controls="shop", stability=False)
    page = visit(tmp_path / "r.html")
    expect(page.locator("#findings")).to_contain_text("No topic shows a difference")
    expect(page.locator("#groups-lead")).to_contain_text("alike in shop")


def test_a_small_group_that_differs_is_stated_and_drawn(visit, tmp_path):
    model, table, themes = mixed_complaints()
    is_odd = (themes == 2) & (np.arange(3000) < 500)
    teams = np.where(is_odd, "odd", np.arange(3000) % 8)
    model.report(table["text"], tmp_path / "r.html", teams, stability=False)
    page = visit(tmp_path / "r.html")
    expect(page.locator("#findings")).to_contain_text("more common where the group is odd (100.0%)")
    expect(page.locator("#groups-chart")).to_contain_text("odd")


@pytest.mark.parametrize("width", [1200, 340])
def test_it_opens_on_the_parents_and_unfolds(visit, tmp_path, width):
    texts, leaves = nested_texts()
    model = killick.TopicModel(9, n_parents=3).fit(texts)
    years = 2000 + np.arange(len(texts)) % 5 + (leaves == 0)
    model.report(texts, tmp_path / "r.html", leaves % 2, years, stability=False)
    page = visit(tmp_path / "r.html", width)
    tabs, panel = page.get_by_role("tab"), page.get_by_role("tabpanel")
    expect(tabs).to_have_count(3)
    assert page.locator("#overview-chart .point").count() == 3
    expect(page.locator("#findings")).to_contain_text("in more detail")
    tabs.first.focus()
    page.keyboard.press("ArrowRight")
    expect(tabs).to_have_count(6)
    expect(tabs.first).to_have_attribute("aria-expanded", "true")
    shares = [float(text.split()[-1][:-1]) for text in tabs.all_inner_texts()]
    assert shares[0] == pytest.approx(sum(shares[1:4]), abs=0.2)
    page.keyboard.press("ArrowDown")
    expect(tabs.nth(1)).to_be_focused()
    expect(panel).to_contain_text("Part of")
    assert panel.locator(".js-plotly-plot").count() == 3
    assert page.evaluate("document.documentElement.scrollWidth") == width
    for _ in range(2):
        page.keyboard.press("ArrowLeft")
    expect(tabs).to_have_count(3)
    panel.get_by_role("button").first.click()
    expect(tabs.nth(1)).to_have_attribute("aria-selected", "true")
    page.locator("#theme").select_option("9")
    count = sum(label.parent_id == 9 for label in model.label(texts))
    expect(page.locator("#found")).to_have_text(f"{count} of 1,500 documents")

    model.parent_level().report(texts, tmp_path / "r.html", stability=False)
    assert visit(tmp_path / "r.html").locator("[role=tab]").count() == 3
