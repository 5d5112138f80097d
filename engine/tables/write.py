"""Tables on their way out. Text that a spreadsheet would run as a formula stays text."""

import io
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_CHUNK = 20_000  # rows
_FORMULA = r"^[\s\x00]*[=+\-@＝＋－＠]|^[\t\r]"
_SIGNED_NUMBER = r"^[-+－][$€£¥]?[\d.,' ]*(?:[eE][-+]?\d+)?%?$"


def csv_chunks(frame: pd.DataFrame) -> Iterator[str]:
    yield ",".join(_field(pd.Series(map(str, frame.columns), dtype="str")).to_pylist()) + "\n"
    timed = [_has_times(cells) for _, cells in frame.items()]
    for start in range(0, len(frame), _CHUNK):
        part = frame.iloc[start : start + _CHUNK]
        fields = [_field(cells, times) for (_, cells), times in zip(part.items(), timed, strict=True)]
        yield "".join((line or '""') + "\n" for line in pc.binary_join_element_wise(*fields, ",").to_pylist())


def to_csv(frame: pd.DataFrame) -> str:
    return "".join(csv_chunks(frame))


def to_excel_csv(frame: pd.DataFrame) -> bytes:
    """Without the byte-order mark, Chinese Excel takes a CSV file for GBK."""
    return to_csv(frame).encode("utf-8-sig")


def to_xlsx(frame: pd.DataFrame, more_sheets: Mapping[str, pd.DataFrame] | None = None, title: str = "Sheet1") -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False, "use_zip64": True}
    with xlsxwriter.Workbook(
        content, options | {"default_date_format": "yyyy-mm-dd", "nan_inf_to_errors": True}
    ) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        for name, table in {title: frame, **(more_sheets or {})}.items():
            sheet = book.add_worksheet(name)
            # Even with formulas off, `write` would take "{=...}" for an array formula.
            sheet.add_write_handler(str, lambda page, row, column, *rest: page.write_string(row, column, *rest))
            sheet.freeze_panes(1, 0)
            for place, (label, cells) in enumerate(table.items()):
                widest = max(len(str(cell).encode("gb18030", "replace")) for cell in (label, *cells.head(50)))
                sheet.set_column(place, place, min(max(widest + 2, 9), 45))
            sheet.write_row(0, 0, list(map(str, table.columns)), bold)
            for start in range(0, len(table), _CHUNK):
                part = table.iloc[start : start + _CHUNK].astype(object)
                for row, values in enumerate(part.where(part.notna(), None).to_numpy().tolist(), start + 1):
                    sheet.write_row(row, 0, values)
    return content.getvalue()


def _has_times(cells: pd.Series) -> bool:
    return pd.api.types.is_datetime64_any_dtype(cells) and bool((cells.dropna().dt.normalize() != cells.dropna()).any())


def _field(cells: pd.Series, times: bool = False) -> pa.Array:
    if pd.api.types.is_datetime64_any_dtype(cells):
        cells = cells.dt.strftime("%Y-%m-%d %H:%M:%S" if times else "%Y-%m-%d")
    if pd.api.types.is_numeric_dtype(cells):
        numbers = pa.array(cells, from_pandas=True)
        if pd.api.types.is_float_dtype(cells):
            known = cells.dropna().to_numpy(float)
            if (np.abs(known) < 2**53).all() and (known == np.trunc(known)).all():
                numbers = pc.cast(numbers, pa.int64())
        return pc.fill_null(pc.cast(numbers, pa.string()), "")
    is_text = cells.dtype == pd.ArrowDtype(pa.string())
    text = pc.fill_null(pa.array(cells if is_text else cells.astype("str"), pa.string()), "")
    if not pc.any(pc.match_substring_regex(text, r"[^\d.-]|.-")).as_py():
        return text  # plain numbers, as most columns are
    runs = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _SIGNED_NUMBER))
    text = pc.if_else(runs, pc.binary_join_element_wise("'", text, ""), text)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, r'[",;\t\r\n]'), quoted, text)
