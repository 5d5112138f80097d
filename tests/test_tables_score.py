import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from engine.i18n import speaking
from engine.tables.conform import conform
from engine.tables.dataset import simulated
from engine.tables.read import Reading, read_table
from engine.tables.template import template
from engine.tables.write import to_csv, to_excel_csv, to_xlsx

SITES = "site,Delay share,Cover\n" + "".join(f"S{n},{n / 20},{(n * 7) % 10}\n" for n in range(21))
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", "{=A1}", "https://example.org"]


def printed(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


@pytest.fixture
def score(command, tmp_path):
    """score(text, *options) scores a file with a model made from weights, which needs no training."""
    model, file = tmp_path / "model.json", tmp_path / "new.csv"
    file.write_text(SITES)
    options = ["--weights", "delay share=3,cover=1", "--increases", "Delay share", "--decreases", "Cover"]
    assert command("train", "supply-chain", "--data", file, *options, "--out", model)[0] == 0

    def run(text, *options):
        file.write_text(text, encoding="utf-8")
        return command("score", model, file, *options)

    return run


def test_weights_give_the_weighted_memberships(score):
    rows = printed(score("Delay share,Cover\n1,0\n1,9\n0,0\n0,9\n")[1])
    np.testing.assert_allclose(rows["score"].astype(float), [1, 0.75, 0.25, 0], atol=1e-6)
    assert rows["note"].str.contains("Unvalidated").all() and (rows["low"] == "").all()


def test_weights_from_a_delphi_round(command, tmp_path):
    (tmp_path / "sites.csv").write_text(SITES)
    options = ["spec", "ofdi", "--data", tmp_path / "sites.csv", "--delphi", tmp_path / "panel.csv"]
    (tmp_path / "panel.csv").write_text("indicator,A,B,C\ndelay share,6,6,6\nCover,2,2,2\nLuck,1,5,9\n")
    spec = command(*options)[1]
    assert "weight = 0.75" in spec and "weight = 0.25" in spec
    (tmp_path / "panel.csv").write_text("indicator,A,B,C\nLuck,6,6,6\nCover,2,2,2\n")
    code, _, message = command(*options)
    assert code == 2 and "Luck" in message


def test_a_second_file_is_matched_by_name_and_echoed_as_typed(score):
    plain = printed(score("Delay share,Cover\n0.25,7\n0.5,\n")[1])
    code, output, said = score("hs; COVER ;land;delay_share;score\n010121;007;NA;25%;x\n=1+1;n/a;ZA;50%;y\n")
    rows = printed(output)
    assert code == 0 and list(rows)[:5] == ["hs", "COVER", "land", "delay_share", "score_input"]
    assert rows.iloc[:, :5].to_numpy().tolist() == [
        ["010121", "007", "NA", "25%", "x"],
        ["'=1+1", "n/a", "ZA", "50%", "y"],
    ]
    assert rows["score"].equals(plain["score"])
    assert "filled" in rows["note"][1] and "12% is read as 0.12" in said


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Cover\n1\n", "no column Delay share"),
        ("Title\n\nCover,Delay share\n1,1\nmany,1\n", "Row 2 (line 5 of the file), column “Cover”"),
    ],
)
def test_a_file_that_cannot_be_scored(score, text, cause):
    code, output, message = score(text)
    assert (code, output) == (2, "") and cause in message


def test_scores_for_excel(score, tmp_path):
    for name in ("out.xlsx", "out.csv"):
        assert score("名称,hs,Delay share,Cover\n北京,010121,0.5,3\n", "--out", tmp_path / name)[0] == 0
    assert (tmp_path / "out.csv").read_bytes().startswith("\ufeff名称".encode())
    sheet = pd.read_excel(tmp_path / "out.xlsx", engine="calamine", dtype=object)
    assert sheet.iloc[0, :4].tolist() == ["北京", "010121", 0.5, 3]


def test_text_never_becomes_a_formula():
    frame = pd.DataFrame({"=name": [*FORMULAS, "-5", "-1,200.5", "a;=1"]})
    rows = printed(to_excel_csv(frame).decode("utf-8-sig"))
    assert rows["'=name"].tolist() == [f"'{text}" for text in FORMULAS[:5]] + FORMULAS[5:] + ["-5", "-1,200.5", "a;=1"]
    content = to_xlsx(frame)
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet and b"hyperlink" not in sheet and b"{=A1}" in sheet


def test_csv_keeps_every_digit_and_cell():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=25_000) * 10.0 ** rng.integers(-20, 20, 25_000), "word": 'a "b",\nc'})
    frame.loc[3] = np.nan
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(to_csv(frame))), frame, rtol=0, atol=0)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("study", ["supply-chain", "project-finance", "ofdi"])
def test_a_filled_in_template_is_understood(study, language):
    dataset = simulated(study)
    with speaking(language):
        content = template(dataset.spec)
    headings = list(pd.read_excel(io.BytesIO(content), engine="calamine"))
    table = read_table(to_xlsx(pd.DataFrame([[1] * len(headings)], columns=headings)), "filled")
    assert {*dataset.spec.columns, dataset.spec.target.column} <= set(conform(table, dataset.spec).frame)
    assert len(read_table(content, "template", Reading(sheet="2")).frame) == len(headings)
