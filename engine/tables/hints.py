"""What a column's name suggests."""

import re
from typing import Literal

from .words import name_words

Better = Literal["low", "high", "neither"]


# Each pattern is matched against a name's words in lower case, joined by single spaces.
CODE = re.compile(
    r"\b(id|uid|uuid|code|codes|fips|geoid|zip|postcode|iso|iso2|iso3|sku|phone)$|^id\b|^(no|num|number|row|index|unnamed 0)$"
    r"|\b(row|serial|order|case|invoice|account|record) (no|num|number)$|^column \d+$"
    r"|(编号|序号|代码|编码|单号|号码|邮编|編號|代碼|번호|부호|코드)$"
)
CLASS = re.compile(r"\b(type|mode|category|kind|use)$|^(type|mode|kind) of|(类型|类别|方式)$")
TIME = re.compile(r"^(year|yr|fiscal year|年|年份|年度)$|(^| )date$|日期$")
DATE = re.compile(r"^day$|^date\b|\bdate$|日期$")
PLACE = re.compile(r"^(country|iso ?3|host|recipient|nation|economy)( name| code| country)?$|^(国家|国别|东道国)")
GROUP = re.compile(
    PLACE.pattern + r"|^(state|province|region|city|company|firm)( name| code| id)?$|^(省|省份|地区|城市|企业|公司)"
)
GOODS = re.compile(r"^hs ?\d*( code)?$|^(商品编码|税号|hs ?编码)$")
LATITUDE = re.compile(r"^lat$|(^| )latitude( deg)?$|纬度$")
LONGITUDE = re.compile(r"^(lon|lng|long)$|(^| )longitude( deg)?$|经度$")
OUTCOME = re.compile(
    r"\b(target|outcome|label|result|failed|fraud|default|y)$|^risk( score| value)?$|(风险值?|结果|是否合格|是否违约)$"
)
AMOUNT = re.compile(r"^(amount|investment)|投资额")
_HARM = re.compile(
    r"\b(risk|costs?|loss|losses|fail\w*|fraud|default\w*|delay\w*)\b|风险|成本|损失|违约|失败|不合格|延误"
)
_GOOD = re.compile(r"\b(profits?|revenue|sales|success\w*|suitab\w+|passed|approved)\b|利润|收入|收益|成功|适宜|合格")

_ACRONYM = re.compile(r"\b(gdp|gni|cpi|fdi|roe|roa|irr|npv|dscr|usd)\b")
_UNITS = {"pct": "%", "percent": "%", "usd": "USD", "musd": "million USD", "eur": "EUR", "cny": "CNY", "kg": "kg"}


def suggests(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.search(" ".join(name_words(name))))


def better_end(study: str, target: str) -> Better:
    if suggests(_HARM, target):
        return "low"
    if suggests(_GOOD, target) or study == "site-selection":
        return "high"
    return "neither" if study == "ofdi" else "low"


def label_and_unit(name: str) -> tuple[str, str]:
    """From "Mass (kg)" or "tax_pct". The label is "" where the name itself will do."""
    if found := re.fullmatch(r"(.+?)\s*[(（\[]([^()\d]{1,14})[)）\]]", name):
        stem, unit = found.groups()
    else:
        stem, _, last = name.rpartition("_")
        unit = _UNITS.get(last.lower(), "") if stem else ""
    words = _ACRONYM.sub(lambda found: found[0].upper(), (stem if unit else name).replace("_", " ").strip())
    return words[:1].upper() + words[1:] if unit or words != name.replace("_", " ") else "", unit
