import csv
import datetime
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.tables import limits
from engine.tables.read import Reading, read_table

from .as_saved import FACTS, assert_known_cell

PLAIN = "site,cost,share\nNorth,1200.5,0.25\nSouth,-80,0.5\nEast,7,0.125\nWest,15,1\n"
CHINESE = "企業,風險,等級\n" + "臺灣電子公司,0.5,較高\n東方貿易有限公司,0.25,較低\n" * 3


def read(text, **reading):
    return read_table(text.encode() if isinstance(text, str) else text, "file", Reading(**reading))


def column(*cells, **reading):
    return read("name\tx\n" + "".join(f"row {n}\t{cell}\n" for n, cell in enumerate(cells)), **reading)


def notes(table):
    return " ".join(map(str, table.notes))


def workbook(sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


@pytest.mark.parametrize("name", FACTS)
def test_files_as_their_publishers_saved_them(real_data, command, name):
    code, printed, _ = command("table", real_data / "as_saved" / name)
    frame = pd.read_csv(io.StringIO(printed))
    assert (code, len(frame)) == (0, FACTS[name][0])
    assert_known_cell(name, frame)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (PLAIN.replace("\n", "\r\n"), ""),
        (PLAIN.replace("\n", "\r"), ""),
        (PLAIN.rstrip(), ""),
        (PLAIN.replace(",", "\t"), ""),
        (PLAIN.replace(",", ", ").replace("North", '"North"').replace("7", '"7"'), ""),
        (PLAIN.replace("\n", ",\n"), ""),
        (PLAIN + ",,\n,,\n", ""),
        (PLAIN.replace(",", ";").replace(".", ","), "comma was read as the decimal"),
        ("sep=;\n" + PLAIN.replace(",", ";"), "above the column names"),
        ("Costs, by site\n\n" + PLAIN, "above the column names"),
        ("Costs,,\nExported,today,\n,,\n" + PLAIN, "skipped: 1, 2"),
        ("Where,Figures,\n" + PLAIN, "above the column names"),
        (PLAIN + "\nSource: us\nRounded\n", "footnotes: 7, 8"),
        (PLAIN + "注：估计值,,\n", "footnotes: 6"),
        (PLAIN + "Total,1142.5,1.875\n", "total"),
        (PLAIN.replace("South", "\n  \nSouth"), "Empty rows were skipped: 2"),
        (PLAIN.replace("East", "site,cost,share\nEast"), "repeat the column names"),
        (PLAIN.replace("North", ",USD,-\nNorth"), "units"),
        (PLAIN.replace("North", ",-,-\nNorth"), "units"),
    ],
)
def test_layouts(text, said):
    table = read(text)
    pd.testing.assert_frame_equal(table.frame, pd.read_csv(io.StringIO(PLAIN)))
    assert said in notes(table) and bool(said) == bool(table.notes)


def test_rows_that_only_look_like_headings_or_footnotes_are_kept():
    assert len(read(PLAIN + "Centre,,\n").frame) == 5
    assert len(read(PLAIN.replace("1200.5,0.25", "n/a,n/a")).frame) == 4
    assert len(read("site,2020\nA,1\nB,2\nC,closed\n" + "D,4\n" * 9).frame) == 12
    assert len(read("kind,x\nTotal,1\nPart,2\nTotal,3\n").frame) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "gb18030", "big5"])
def test_encodings(encoding):
    assert read(CHINESE.encode(encoding)).frame.equals(pd.read_csv(io.StringIO(CHINESE)))


def test_an_encoding_is_judged_on_the_whole_file_and_can_be_named():
    content = ("city,x\n" + "Paris,1\n" * 40_000 + "北京市朝阳区,2\n上海市浦东新区,3\n").encode("gbk")
    assert read(content).frame["city"].iloc[-1] == "上海市浦东新区"
    assert read(("x,passed\n" + "1.5,是\n2.5,否\n" * 30).encode("gbk")).frame["passed"].sum() == 30
    assert read("firm,x\nMüller,1\n".encode("cp1252")).frame["firm"][0] == "Müller"
    assert read("a,b\nŁódź,1\n".encode("cp1250"), encoding="cp1250").frame["a"][0] == "Łódź"


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1,234.5", "12", "1,234,567"], [1234.5, 12, 1234567], ""),
        (["1.234,5", "12", "0,5"], [1234.5, 12, 0.5], ""),
        (["1\u00a0234,5", "1'000"], [1234.5, 1000], ""),
        (["$58,343 ", "-$5", "($1,200)", "7"], [58343, -5, -1200, 7], "$"),
        (["12.5%", "3 %", "0", "７％"], [12.5, 3, 0, 7], "%"),
        (["１２．５", "−3", "4-", "+1e3"], [12.5, -3, -4, 1000], ""),
        (["12 kg", "3.5 kg"], [12, 3.5], "kg"),
        (["1.5万", "20万"], [1.5, 20], "万"),
        (["1", "..", "#N/A", "NA", "—", "无", "#DIV/0!"], [1] + [np.nan] * 6, ""),
        (["是", "否", ""], [1, 0, np.nan], ""),
        (["有", "无"], [1, 0], ""),
        (["Yes", "no", "TRUE", "n/a"], [1, 0, 1, np.nan], ""),
    ],
)
def test_numbers_as_people_write_them(cells, values, unit):
    table = column(*cells)
    np.testing.assert_array_equal(table.frame["x"], values)
    assert table.columns["x"].unit == unit
    assert table.notes


@pytest.mark.parametrize(
    "cells",
    [["NA", "ZA"], ["010121", "870323"], ["12A", "13A"], ["N", "N"], ["110101199003077777", "1"], ["None", "Low"]],
)
def test_codes_stay_as_typed(cells):
    assert column(*cells).frame["x"].tolist() == cells


@pytest.mark.parametrize(
    ("usual", "stray"), [("12", "about 5"), ("12", "inf"), ("12%", "0.3"), ("$5", "€5"), ("5万", "3亿"), ("1.5", "1,5")]
)
def test_a_cell_that_does_not_fit_is_named_and_not_guessed(usual, stray):
    table = column(usual, usual, usual, stray, usual)
    assert f"Row 4 (line 5 of the file), column “x”: “{stray}”" in str(table.problem("x"))
    assert table.frame["x"][3] == stray


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y年%m月%d日"]
)
def test_dates(form):
    days = [pd.Timestamp(2024, 1, 31), pd.Timestamp(2023, 2, 3)]
    assert column(*(day.strftime(form) for day in days)).frame["x"].tolist() == days


def test_dates_in_digits_and_with_times():
    frame = read("Order date,day,amount,at\n20240131,45322,45322,2024-01-31T00:30:00+08:00\n").frame
    assert frame.iloc[0].tolist() == [pd.Timestamp(2024, 1, 31)] * 2 + [45322, pd.Timestamp(2024, 1, 31, 0, 30)]


def test_an_ambiguous_form_is_asked_about():
    assert "day first or month first" in str(column("01/02/2024", "03/04/2024").problem("x"))
    assert column("01/02/2024", dates="day-first").frame["x"][0] == pd.Timestamp(2024, 2, 1)
    assert column("01/02/2024", dates="month-first").frame["x"][0] == pd.Timestamp(2024, 1, 2)
    with pytest.raises(InputError, match=r"“1.234” \(row 1, column “b”\) could be thousands or decimals"):
        read("a;b\nx;1.234\n")
    assert [read("a;b\nx;1.234\n", decimal=mark).frame["b"][0] for mark in ("point", "comma")] == [1.234, 1234]
    assert read("a;b\n0,5;1.234\n").frame["b"][0] == 1234


def test_repeated_and_missing_column_names():
    table = read(",a, a ,b,b\n0,1,2,3,3\n")
    assert list(table.frame) == ["column 1", "a", "a (2)", "b"]
    assert len(table.notes) == 3
    assert list(read(",2023,,2024,\nsite,in,out,in,out\nA,1,2,3,4\nB,1,2,3,4\nC,1,2,3,4\nD,1,2,3,4\n", header_line=2).frame)[1:] == [
        "2023 in", "2023 out", "2024 in", "2024 out",
    ]  # fmt: skip


def test_workbooks():
    rows = [["Title"], [], ["code", "day", "x", "ok"], ["007", datetime.date(2024, 1, 31), 1.234, True]]
    content = workbook({"Cover": [["Read me"]], "Main": [*rows, ["NA", None, 5, False]], "More": [["a", "b"], [1, 2]]})
    table = read(content)
    assert table.frame.iloc[0].tolist() == ["007", pd.Timestamp(2024, 1, 31), 1.234, 1]
    assert (table.sheet, table.lines.tolist()) == ("Main", [4, 5])
    assert list(read(content, sheet="more").frame) == list(read(content, sheet="3").frame) == ["a", "b"]
    with pytest.raises(InputError, match="Cover, Main, More"):
        read(content, sheet="Other")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b",,\n,,\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"1.25,2.5\n3.75,4\n", "column names"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "Line 3 of file has more cells"),
        (b'a,b\n1,2\n"3,4\n5,6\n', "Line 3 of file opens a quote"),
        (b'a,b\n1,2\n3,"4\n5,6\n', "Line 3 of file opens a quote"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not a table"),
        (workbook({"A": [["a"], [1]]})[:300], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b"a\n" + b"1\n" * (limits.MOST_ROWS + 100), "too large"),
        (b"a," * 2000 + b"\n" + b"1," * 2000, "too large"),
        (workbook({"A": {0: ["a"] * 900, 1_000_000: [1]}}), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_workbook_is_judged_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "MOST_MEGABYTES", 1)
    content = io.BytesIO(workbook({"A": [["a"], [1]]}))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(3 * 2**20))
    with pytest.raises(InputError, match="holds 3 MB"):
        read(content.getvalue())


@given(
    rows=st.lists(
        st.tuples(
            st.text('ab汉字é ,;"\n\t', max_size=8), st.integers(-(10**9), 10**9), st.none() | st.integers(0, 999)
        ),
        min_size=2,
        max_size=12,
    ),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    marks=st.sampled_from([("", "."), (",", "."), (".", ","), (" ", ","), ("", ",")]),
    title=st.sampled_from(["", "A title\n\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_table_in_any_dialect_reads_back(rows, delimiter, encoding, marks, title, quoting):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerow(["name", "amount", "count"])
    local = str.maketrans(dict(zip(",.", marks, strict=True)))
    writer.writerows([f"x{name}x", f"{cents / 100:,.2f}".translate(local), count] for name, cents, count in rows)
    frame = read((title + text.getvalue()).encode(encoding)).frame
    assert frame["name"].tolist() == [f"x{name}x" for name, _, _ in rows]
    assert frame["amount"].tolist() == [cents / 100 for _, cents, _ in rows]
    np.testing.assert_array_equal(frame["count"], np.array([count for _, _, count in rows], float))


@given(st.binary(max_size=200) | st.text('a1,;.\t\n\r"- 0/%()e:', max_size=60).map(str.encode))
def test_any_bytes_give_a_table_or_a_message(content):
    try:
        table = read(content)
    except InputError as error:
        assert "file" in str(error)
    else:
        assert len(table.frame) == len(table.lines) > 0
        assert all(map(str, table.notes))
