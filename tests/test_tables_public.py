import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

from engine.errors import InputError
from engine.progress import SILENT, Progress
from engine.tables.encode import encode
from engine.tables.public import PUBLIC_STUDIES, public_dataset, public_files, public_spec
from engine.tables.public.sources import SourceFile, fetch

CONTENT = b"year,value\n" * 5_000


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/cut": CONTENT[:100], "/other": CONTENT.upper()}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher(empty_home, monkeypatch):
    monkeypatch.delenv("RISKDIAL_SOURCES", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.asked = []
        server.file = lambda name, path: SourceFile(
            name, hashlib.sha256(CONTENT).hexdigest(), f"http://127.0.0.1:{server.server_port}{path}", "", "", ""
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_files_are_downloaded_once_and_again_when_damaged(publisher):
    files, shares = [publisher.file("a.csv", "/a"), publisher.file("wdi/b.csv", "/b")], []
    fetch(files, Progress(lambda share, *_: shares.append(share)))
    fetch(files, SILENT)
    assert publisher.asked == ["/a", "/b"] and shares == [0, 0.5]
    files[1].path.write_bytes(b"damaged")
    fetch(files, SILENT)
    assert publisher.asked[2:] == ["/b"] and files[1].path.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/cut", "could not be downloaded"), ("/gone", "could not be downloaded"), ("/other", "not the expected file")],
)
def test_a_failed_download_leaves_nothing_and_says_what_to_put_where(publisher, path, cause):
    good, bad = publisher.file("good.csv", "/good"), publisher.file("bad.csv", path)
    with pytest.raises(InputError, match=cause) as refusal:
        fetch([good, bad], SILENT)
    assert list(good.path.parent.iterdir()) == [good.path]
    assert all(words in str(refusal.value) for words in (str(bad.path.parent), "bad.csv", bad.url))
    assert "good.csv" not in str(refusal.value)


def test_a_named_folder_is_only_read(publisher, monkeypatch, tmp_path):
    monkeypatch.setenv("RISKDIAL_SOURCES", str(tmp_path))
    (tmp_path / "a.csv").write_bytes(b"altered")
    with pytest.raises(InputError, match="missing or altered"):
        fetch([publisher.file("a.csv", "/a")], SILENT)
    assert not publisher.asked and (tmp_path / "a.csv").read_bytes() == b"altered"


def test_the_command_lists_the_missing_files(command, monkeypatch, tmp_path):
    monkeypatch.setenv("RISKDIAL_SOURCES", str(tmp_path))
    code, _, message = command("spec", "project-finance", "--public")
    assert code == 2 and all(source.file in message for source in public_files("project-finance"))
    assert "no public table" in command("spec", "site-selection", "--public")[2]


@pytest.mark.parametrize("study", PUBLIC_STUDIES)
def test_each_spec_is_in_both_languages(study):
    spec = public_spec(study)
    texts = [spec.source.title, spec.source.credit, spec.source.limits, *(group.label for group in spec.groups)]
    for column in (spec.target, *spec.indicators):
        texts += [column.label, column.help, *getattr(column, "levels", ())]
    assert all(text.en and text.zh for text in texts)
    assert all(set(shock.add) | set(shock.times) <= set(spec.columns) for shock in spec.shocks)


@pytest.mark.parametrize(
    ("study", "name"), [("supply-chain", "logistics"), ("project-finance", "adb_projects"), ("ofdi", "china_finance")]
)
def test_built_tables_equal_the_reference(real_data, monkeypatch, study, name):
    monkeypatch.setenv("RISKDIAL_SOURCES", str(real_data / "sources"))
    dataset, reference = public_dataset(study), pd.read_csv(real_data / "tables" / f"{name}.csv")
    pd.testing.assert_frame_equal(dataset.frame[list(reference)], reference, check_dtype=False, rtol=1e-5, atol=0)
    assert not encode(dataset.spec, dataset.frame).unseen.any()


def test_the_customs_log_keeps_its_codes_and_drops_the_give_away(real_data, monkeypatch):
    monkeypatch.setenv("RISKDIAL_SOURCES", str(real_data / "sources"))
    frame = public_dataset("inspection").frame
    assert len(frame) == 54_000 and "Critical Fraud" not in frame
    assert frame["Country of Origin"].notna().all()
