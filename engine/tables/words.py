"""The words that people type for yes, no, nothing and ordered ratings, and how spellings are compared."""

import re
import unicodedata
from collections.abc import Iterable

# Empty in any column. The rest of MISSING, such as Namibia's NA, is empty only among numbers, dates or yes/no.
ALWAYS_MISSING = ("", "..", "...", "…", "n/a", "#n/a", "null", "#null!", "#div/0!", "#value!", "#ref!", "#name?", "#num!")  # fmt: skip
MISSING = (
    *ALWAYS_MISSING,
    *("na", "n.a.", "n.a", "nan", "<na>", "nat", "none", "nil", "missing", "(na)", "\\n", "."),
    *("-", "--", "---", "–", "—", "——", "－", "/", "?", "？", "无", "缺", "缺失", "暂无", "空", "不详", "無"),
)

_YES = ("yes", "y", "true", "t", "是", "有", "真", "对", "√", "✓")
_NO = ("no", "n", "false", "f", "否", "不是", "无", "無", "没有", "假", "错", "×", "✗")
YES_NO = dict.fromkeys((*_YES, "1"), 1.0) | dict.fromkeys((*_NO, "0"), 0.0)

PASSED = ("合格", "通过", "通過", "成功", "正常", "pass", "passed", "ok", "good", "success", "successful", "compliant")
FAILED = (
    *("不合格", "不通过", "未通过", "不通過", "失败", "异常"),
    *("fail", "failed", "ng", "bad", "failure", "unsuccessful", "non-compliant"),
)
PASS_FAIL = dict.fromkeys(PASSED, 1.0) | dict.fromkeys(FAILED, 0.0)
# Of an outcome's two words, one of these is the event whose chance is scored.
UNWANTED = (
    *FAILED,
    "high",
    "high risk",
    "poor",
    "late",
    "default",
    "fraud",
    "高",
    "高风险",
    "差",
    "违约",
    "逾期",
    "违规",
)

_SCALES = (
    "very low|low|medium|moderate|high|very high",
    "very poor|very bad|poor|bad|fair|average|good|very good|excellent",
    "very weak|weak|moderate|medium|strong|very strong",
    "very small|small|medium|large|very large",
    "never|rarely|sometimes|often|always",
    "strongly disagree|disagree|neutral|agree|strongly agree",
    "d|c|cc|ccc|b-|b|b+|bb-|bb|bb+|bbb-|bbb|bbb+|a-|a|a+|aa-|aa|aa+|aaa",
    "极低|很低|低|较低|中|中等|一般|较高|高|很高|极高",
    "极差|很差|差|较差|中|中等|一般|较好|良|良好|好|很好|优|优秀",
    "很弱|弱|较弱|中|中等|一般|较强|强|很强",
    "很小|小|较小|中|中等|一般|较大|大|很大",
)


def spelling(word: object) -> str:
    """Equal for two cells that differ only in case, width, spacing, a closing stop or 12.0 for 12."""
    plain = " ".join(unicodedata.normalize("NFKC", str(word)).casefold().split())
    return re.sub(r"(?<=\d)\.0$|(?<=\w)[.。]$", "", plain)


def name_words(name: str) -> list[str]:
    """A column name's words in lower case, however they were joined."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W_]+|%", spaced.casefold())


def in_rating_order(words: Iterable[str]) -> list[str] | None:
    """The words from least to most, if all are steps of one familiar scale."""
    steps = {word: spelling(word) for word in words}
    if all(len(step) == 1 and step.isascii() for step in steps.values()):  # A, B and C may as well be names
        return None
    for scale in (scale.split("|") for scale in _SCALES):
        if set(steps.values()) <= set(scale):
            return sorted(steps, key=lambda word: scale.index(steps[word]))
    return None
