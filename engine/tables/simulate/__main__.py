import sys

from ...folders import DATA
from ...studies import study_keys
from . import generate

for key in sys.argv[1:] or study_keys():
    generate(key).to_csv(DATA / f"{key}.csv", index=False, lineterminator="\n")
