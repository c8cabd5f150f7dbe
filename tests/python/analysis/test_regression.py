"""Controls, regressions and trends, against dense formulas, statsmodels and planted effects."""

import csv
import datetime
from xml.etree import ElementTree

import killick
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from formulaic import model_matrix
from killick import KillickError, KillickWarning
from killick._analysis import collection, shares
from planted import planted_topics
from scipy import stats

TOPICS = planted_topics(3, 60, 0.1)
WORDS = [f"w{first}{second}" for first in "abcdef" for second in "abcdefghij"]
ROUGH = "ignore:there are few clusters"


@pytest.fixture(scope="module")
def model():
    return killick.TopicModel.from_topics(TOPICS, WORDS)


def survey(seed, people=60, length=None):
    """Topic 0 gains 0.05 in the south, 0.03 for a unit of age and 0.005 a year, all from topic 1.

    The south is older, and is sampled more in later years.
    """
    random = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), random.integers(2, 12, people))
    south = (random.random(people) < 0.5)[person]
    age = (random.uniform(-1, 1, people)[person] + south + random.uniform(-1, 1, len(person))) / 2
    year = 2000 + random.integers(0, 8, len(person)) + 4 * south
    own = random.uniform(-0.08, 0.08, people)[person]
    first = 0.25 + 0.05 * south + 0.03 * age + 0.005 * (year - 2000) + own
    means = np.column_stack([first, 0.75 - first, np.full(len(first), 0.25)])
    drawn = random.gamma(3 * means)
    lengths = random.integers(20, 90, len(person)) if length is None else length * (1 + south)
    counts = random.multinomial(lengths, drawn / drawn.sum(axis=1, keepdims=True) @ TOPICS)
    columns = {"person": person, "age": age, "year": year}
    return counts, pd.DataFrame(columns | {"region": np.where(south, "south", "north")})


def with_texts(counts, frame):
    return frame.assign(text=[" ".join(np.repeat(WORDS, row)) for row in counts])


def shares_of(model, counts):
    return shares.estimate(model._fitted, collection.gather(counts)).values


def dense_cr2(design, values, weights, clusters):
    """The coefficients, errors and freedoms, straight from Pustejovsky and Tipton's definitions."""
    to_coefficients = np.linalg.pinv(design * np.sqrt(weights)[:, None]) * np.sqrt(weights)
    residual_maker = np.eye(len(design)) - design @ to_coefficients
    scores = []
    for cluster in np.unique(clusters):
        rows = residual_maker[clusters == cluster]
        eigenvalues, vectors = np.linalg.eigh(rows @ rows.T)
        kept = eigenvalues > 1e-8
        root = vectors[:, kept] / np.sqrt(eigenvalues[kept]) @ vectors[:, kept].T
        scores.append(to_coefficients[:, clusters == cluster] @ root @ rows)
    scores = np.stack(scores, axis=1)
    covariances = scores @ scores.transpose(0, 2, 1)
    freedoms = np.einsum("jcc->j", covariances) ** 2 / (covariances**2).sum(axis=(1, 2))
    return to_coefficients @ values, np.linalg.norm(scores @ values, axis=1), freedoms


@pytest.mark.filterwarnings(ROUGH, "ignore:there is no interval")
@pytest.mark.parametrize("weight", ["documents", "tokens"])
@pytest.mark.parametrize(
    ("formula", "compared"),
    [("region * year + age", 5), ("region + C(year)", 13), ("age + year + C(person)", 3)],
)
def test_errors_and_freedom_are_those_of_the_definition(model, formula, compared, weight):
    counts, frame = survey(0, people=30)
    found = model.regress(counts, formula, frame.person, covariates=frame, weight=weight)
    design = model_matrix(formula, frame)
    assert found.terms == [*design.columns]
    weights = counts.sum(axis=1) if weight == "tokens" else np.ones(len(counts))
    values, errors, freedoms = dense_cr2(
        design.to_numpy(float), shares_of(model, counts), weights, frame.person.to_numpy()
    )
    with_interval = [row for row in found.rows if np.isfinite(row.low)]
    assert len(with_interval) == 3 * compared
    for row in with_interval:
        term = found.terms.index(row.term)
        value, error = values[term, row.topic], errors[term, row.topic]
        assert (row.estimate, row.error) == pytest.approx((value, error), rel=1e-5, abs=1e-8)
        margin = stats.t.ppf(0.975, freedoms[term]) * error
        assert (row.high - row.low) / 2 == pytest.approx(margin, rel=1e-4)


def test_independent_documents_agree_with_statsmodels(model):
    counts, frame = survey(1)
    formula = "region * age + np.log(year)"
    found = model.regress(with_texts(counts, frame), formula, text="text", topics=[1])
    theirs = smf.ols(f"y ~ {formula}", frame.assign(y=shares_of(model, counts)[:, 1])).fit(
        "pinv", "HC2"
    )
    for row in found.rows:
        expected = theirs.params[row.term], theirs.bse[row.term]
        assert (row.estimate, row.error) == pytest.approx(expected, rel=1e-4)
    tested = [row for row in found.rows if row.term != "Intercept"]
    adjusted = stats.false_discovery_control([row.p for row in tested])
    assert [row.q for row in tested] == pytest.approx(adjusted)


def test_controls_give_the_regression_and_its_adjusted_means(model):
    counts, frame = survey(2)
    controls = frame[["age", "year"]]
    found = model.effects(counts, frame.region, controls=controls, reference="north", topics=[0])
    assert "Held fixed: age (as a straight line), year (12 levels)" in found.method
    frame["y"] = shares_of(model, counts)[:, 0]
    theirs = smf.ols("y ~ region + age + C(year)", frame).fit()
    for row in found.rows:
        assert row.share == pytest.approx(theirs.predict(frame.assign(region=row.group)).mean())
    [south] = (row for row in found.rows if row.group == "south")
    assert south.difference == pytest.approx(theirs.params["region[T.south]"])
    assert "Nothing is held fixed" in model.effects(counts, frame.region).method


def test_a_constant_control_changes_no_figure(model):
    counts, frame = survey(3, people=300)
    plain, controlled = (
        model.effects(counts, frame.region, cluster=frame.person, controls=controls).rows
        for controls in (None, {"planet": ["earth"] * len(frame)})
    )
    assert np.allclose([r[6:] for r in plain], [r[6:] for r in controlled], equal_nan=True)


@pytest.mark.parametrize("length", [10, 200])
def test_intervals_cover_planted_effects_despite_a_confounder(model, length):
    held = {"effects": [], "shares": [], "regress": [], "trends": [], "no controls": []}
    for seed in range(200):
        counts, frame = survey(seed, length=length)
        options = {"cluster": frame.person, "reference": "north"}
        rows = model.effects(counts, frame.region, controls=frame[["age", "year"]], **options).rows
        for row in (row for row in rows if row.group == "south"):
            truth = (0.05, -0.05, 0)[row.topic]
            held["effects"].append(row.difference_low <= truth <= row.difference_high)
            first = 0.25 + 0.05 + 0.03 * 0.25 + 0.005 * 5.5
            held["shares"].append(row.low <= (first, 0.75 - first, 0.25)[row.topic] <= row.high)
        for row in model.regress(
            counts, "region + age + year", frame.person, covariates=frame
        ).rows:
            if row.term == "age":
                held["regress"].append(row.low <= (0.03, -0.03, 0)[row.topic] <= row.high)
        for name, controls in ("trends", frame[["region", "age"]]), ("no controls", None):
            for row in model.trends(counts, frame.year, frame.person, controls=controls).rows:
                held[name].append(row.low <= (0.005, -0.005, 0)[row.topic] <= row.high)
    assert np.mean(held.pop("no controls")) < 0.85
    for name, some in held.items():
        assert 0.925 < np.mean(some) < 0.98, name


def test_shares_allow_for_fixed_effects_within_clusters(model):
    """The residuals cannot show how people differ, once each person has a level."""
    counts, frame = survey(4, people=80)
    group = np.arange(len(frame)) % 2
    plain, fixed = (
        model.effects(counts, group, cluster=frame.person, controls=controls, topics=[0]).rows[0]
        for controls in (None, [frame.person.astype(str)])
    )
    assert fixed.high - fixed.low == pytest.approx(plain.high - plain.low, rel=0.2)


@pytest.mark.filterwarnings(ROUGH)
def test_order_threads_duplicates_and_splitting_change_nothing(model):
    frame = with_texts(*survey(5))

    def figures(table, using=model, **options):
        rows = using.regress(table, "region + age", "person", text="text", **options).rows
        return np.array([row[3:] for row in rows])

    expected = figures(frame)
    alone = killick.TopicModel.from_topics(TOPICS, WORDS).set_params(n_jobs=1)
    assert np.array_equal(figures(frame[::-1], alone), expected, equal_nan=True)
    assert np.allclose(figures(pd.concat([frame] * 3)), expected, equal_nan=True)
    assert np.allclose(figures(frame, split=7), expected, equal_nan=True, atol=1e-6)


def test_dropped_topics_are_left_out_of_the_shares():
    model = killick.TopicModel.from_topics(TOPICS, WORDS)
    model.drop(2)
    counts, frame = survey(6, people=400)
    plain = model.effects(counts, frame.region, reference="north", topics=[0]).rows
    intercept, south = model.regress(counts, "region", covariates=frame, topics=[0]).rows
    by_group = {row.group: row for row in plain}
    assert intercept.estimate == pytest.approx(by_group["north"].share, abs=0.002)
    assert south.estimate == pytest.approx(by_group["south"].difference, abs=0.002)


def test_trends_are_ranked_and_curves_follow_a_hump(model):
    random = np.random.default_rng(0)
    years = np.append(random.integers(1950, 2021, 3000), 1900)
    hump = 0.1 + 0.4 * np.exp(-(((years - 1985) / 15) ** 2))
    rising = 0.1 + 0.004 * np.maximum(years - 1950, 0)
    counts = random.multinomial(50, np.column_stack([hump, rising, 1 - hump - rising]) @ TOPICS)
    found = model.trends(counts, years, cluster=np.arange(len(years)) % 20)
    assert [row.topic for row in found.rows] == [1, 0, 2]
    assert found.rows[0].slope == pytest.approx(0.004, abs=3e-4)
    curve = [point for point in found.curves() if point.topic == 0]
    assert curve[0].at == datetime.date(1950, 1, 1)
    for point in curve:
        truth = 0.1 + 0.4 * np.exp(-(((point.at.year - 1985) / 15) ** 2))
        assert point.low < point.share < point.high
        assert point.share == pytest.approx(truth, abs=0.035)


def test_predictions_along_a_number_average_over_the_other_terms(model):
    counts, frame = survey(7)
    formula = "region * bs(age, df=4)"
    with pytest.warns(KillickWarning, match="few clusters"):
        found = model.regress(counts, formula, covariates=frame, along="age", topics=[0])
    design = model_matrix(formula, frame)
    coefficients = np.linalg.lstsq(design, shares_of(model, counts)[:, 0], rcond=None)[0]
    assert len(found.curves) == 50
    for point in found.curves[12:38:12]:
        predicted = design.model_spec.get_model_matrix(frame.assign(age=point.at)) @ coefficients
        assert point.low < point.share == pytest.approx(predicted.mean(), abs=1e-6)


@pytest.mark.filterwarnings(ROUGH)
def test_what_the_data_do_not_determine_gets_no_estimate(model):
    counts, frame = survey(8)
    frame["months"] = 12 * frame.age
    frame["era"] = np.select([frame.year < 2004, frame.year < 2006], ["z", "a"], "b")

    def estimated(formula, match, field="estimate", **options):
        with pytest.warns(KillickWarning, match=match):
            rows = model.regress(counts, formula, covariates=frame, topics=[0], **options).rows
        return [row.term for row in rows if np.isfinite(getattr(row, field))]

    assert estimated("age + months + year", "age, months, .* collinear") == ["Intercept", "year"]
    assert len(estimated("region * era", r"region\[T.south\]:era\[T.z\], .* empty cell")) == 5
    assert estimated("age", "single cluster", "low", cluster=[1] * len(frame)) == []
    assert estimated("region + age", "single cluster", "low", cluster=frame.region) == ["age"]
    with pytest.raises(KillickError, match=r"controls \(copy\) determine"):
        model.effects(counts, frame.region, controls={"copy": frame.region})
    with pytest.raises(KillickError, match=r"controls \(when\) determine the year"):
        model.trends(counts, frame.year, controls={"when": frame.year})


def test_a_number_is_a_line_if_its_levels_would_leave_nothing_to_compare(model):
    counts, frame = survey(9)
    found = model.effects(counts, frame.year % 2, controls=[frame.year])
    assert "year (as a straight line)" in found.method
    as_category = frame.person.astype("category")
    assert "(60 levels)" in model.effects(counts, frame.year % 2, controls=[as_category]).method


def test_missing_values_are_left_out_and_counted(model):
    frame = with_texts(*survey(10))
    holed = frame.astype({"region": object})
    holed.loc[:2, "age"], holed.loc[3:4, "region"] = np.nan, None
    with pytest.warns(KillickWarning, match="documents have no"):
        found = model.regress(holed, "age + region", text="text")
    assert found.left_out == {"with no age": 3, "with no region": 2}
    expected = model.regress(frame[5:], "age + region", text="text")
    assert [row.estimate for row in found.rows] == [row.estimate for row in expected.rows]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("height", "no column 'height'"),
        ("share ~ age", "only the right side"),
        ("age +", "cannot read the formula"),
        ("1", "must name a column"),
        ("log(age)", r"log\(age\) is not a finite number"),
        ("log(region)", "cannot apply the formula"),
        ("C(age) : C(year)", "over the limit"),
        ("I(open('made', 'w'))", "cannot hold"),
        ("I(np.load('made'))", "cannot hold"),
        ("I(age.__class__)", "cannot hold"),
    ],
)
def test_a_bad_formula_gets_a_clear_error(model, formula, message):
    with pytest.raises(KillickError, match=message):
        model.regress(with_texts(*survey(11)), formula, text="text")


def test_names_and_values_are_never_run(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "open('made', 'w')"
    frame = with_texts(*survey(12))
    frame[code] = np.where(frame.index % 2, code, "a")
    frame["scale"] = frame.age
    assert (
        f"Held fixed: {code} (2"
        in model.effects(frame, "region", text="text", controls=code).method
    )
    assert model.regress(frame, f"`{code}` + scale", text="text").terms == [
        "Intercept",
        f"{code}[T.{code}]",
        "scale",
    ]
    assert not [*tmp_path.iterdir()]


def test_the_commands_give_what_python_gives(model, run, tmp_path):
    frame = with_texts(*survey(13))
    frame.to_csv(tmp_path / "survey.csv", index=False)
    model.save(tmp_path / "m.killick")
    options = {"text": "text", "cluster": "person"}
    for arguments, result, field in [
        (
            "effects --by region --control age --control year",
            model.effects(frame, "region", controls=["age", "year"], **options),
            "high",
        ),
        (
            "trends --date year --control region",
            model.trends(frame, "year", controls=["region"], **options),
            "slope",
        ),
        ("regress --formula region+age", model.regress(frame, "region+age", **options), "low"),
    ]:
        command, *rest = arguments.split()
        outputs = [f"-o{command}{suffix}" for suffix in (".csv", ".svg", ".tex")]
        common = command, "m.killick", "survey.csv", "--cluster", "person", *rest
        assert run(*common, *outputs).stderr.strip().endswith(result.method)
        with (tmp_path / f"{command}.csv").open() as file:
            written = [float(row[field]) for row in csv.DictReader(file)]
        assert written == pytest.approx([getattr(row, field) for row in result.rows])
        labels = "".join(ElementTree.parse(tmp_path / f"{command}.svg").getroot().itertext())
        assert "mean share" in labels or "percentage points" in labels
        for suffix in ".csv", ".svg", ".tex":
            result.save(tmp_path / f"{command}{suffix}")
    with pytest.raises(KillickError, match="is not a table or figure from regress"):
        result.save(tmp_path / "trends.tex")


def test_numbers_with_decimal_commas_are_not_taken_for_categories(model, run, tmp_path):
    frame = with_texts(*survey(14))
    frame.round(2).to_csv(tmp_path / "survey.csv", index=False, sep=";", decimal=",")
    model.save(tmp_path / "m.killick")
    printed = run("effects", "m.killick", "survey.csv", "--by=region", "--control=age", ok=False)
    assert "'age' seems to hold numbers" in printed.stderr


@pytest.mark.filterwarnings(ROUGH)
def test_predictions_do_not_depend_on_the_order_of_the_rows(model):
    counts, frame = survey(15, people=500)
    frame["visit"] = np.where(frame.index % 2, "first", "second")
    curves = [
        model.regress(counts[rows], "visit * age", covariates=frame.iloc[rows], along="age").curves
        for rows in (frame.index, np.argsort(frame.visit))
    ]
    assert np.allclose([point[2:] for point in curves[0]], [point[2:] for point in curves[1]])


def test_dates_are_days_and_powers_do_not_overflow(model):
    counts, frame = survey(16)
    frame["days"] = 40 * frame.index
    frame["day"] = pd.Timestamp("1970-01-01") + pd.to_timedelta(frame.days, "D")

    def slope(formula):
        return model.regress(counts, formula, covariates=frame).rows[1].estimate

    assert slope("day") == slope("days")
    assert slope("I(year**6)") == slope("I((1.0 * year)**6)")
