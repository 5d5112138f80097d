"""Each file in as_saved/: its rows, and one known cell."""

import pytest

FACTS = {
    "china_statistics_gbk.csv": (31, ("地区", "北京市", "2017年"), 28014.94),
    "world_bank_title_rows.csv": (266, ("Country Code", "CHN", "2020"), 63.523),
    "world_bank_legacy.xls": (264, ("Country Code", "CHN", "2010"), 48.889),
    "transport_utf16_tabs.csv": (3235, ("State", "Alabama", "Total Population"), 59285),
    "income_with_dollars.csv": (3194, ("State", "AL", "Median_Household_Income_2017"), 58343),
    "customs_korean_headers.csv": (8481, ("적출국가코드", "IT", "HS10단위부호"), 4202311090),
}


def assert_known_cell(name, frame):
    _, (key, value, figure), wanted = FACTS[name]
    assert float(frame.loc[frame[key] == value, figure].iloc[0]) == pytest.approx(wanted, abs=1e-3)
