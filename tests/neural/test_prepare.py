"""The release: download, hash checks, compiling, and what is left when any of them fails."""

import hashlib
import os
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer
from types import SimpleNamespace

import numpy as np
import pytest

from flyneural import BrainError, BrainWarning, load_brain
from flyneural.connectome import download, malecns
from flyneural.prepare import prepare_malecns, prepare_standin
from tests.neural.networks import Network
from tests.neural.release import Release


class Mirror(BaseHTTPRequestHandler):
    """Serves the weights with one of `server.faults` for each request."""

    def do_GET(self):
        data = (self.server.folder / self.path.rpartition("/")[2]).read_bytes()
        faults = self.server.faults if "weights" in self.path else []
        fault = faults.pop(0) if faults else None
        start = 0 if fault == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        if isinstance(fault, int):
            return self.send_error(fault)
        if fault in ("portal", "portal with no length"):
            page = b"<html>Please sign in</html>" * 5000
            self.send_response(200)
            if fault == "portal":
                self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            return self.wfile.write(page)
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        body = {"cut": data[start : start + 100_000], "wrong": data[start:][::-1]}.get(fault, data[start:])
        return self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(release_dir, monkeypatch):
    """A loopback server, with the fixture's files pinned in place of the real ones."""
    contents = {pinned.name: (release_dir / pinned.name).read_bytes() for pinned in malecns.FILES}
    pins = [
        download.Pinned(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in contents.items()
    ]
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.folder, server.faults, server.starts = release_dir, [], []
        monkeypatch.setattr(malecns, "FILES", pins)
        monkeypatch.setattr(malecns, "BASE_URL", f"http://127.0.0.1:{server.server_port}/release/")
        monkeypatch.setattr(download, "PAUSES", (0, 0))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_download_resumes_retries_compiles_and_reuses(mirror, tmp_path, release_brain):
    mirror.faults[:] = ["cut", 503, "cut", "cut", "cut"]
    with pytest.warns(BrainWarning) as warnings:
        brain = prepare_malecns(tmp_path)
    assert mirror.starts == [0, 0, 0, 100_000, 100_000, 200_000, 300_000, 400_000]
    assert (brain.info.name, brain.info.edges) == ("malecns-v1.0", release_brain.info.edges)
    assert "neurons 5001 (published: 166700)" in str(warnings[0].message)

    assert prepare_malecns(tmp_path).info == brain.info
    (tmp_path / "brain.fly").unlink()
    assert prepare_malecns(tmp_path).info == brain.info
    halved = prepare_malecns(tmp_path, weight_scale=0.5).info
    assert halved.label == "MaleCNS v1.0, weight scale 0.5" and prepare_malecns(tmp_path).info == halved
    assert len(mirror.starts) == 8


def test_matching_counts_give_no_warning(mirror, tmp_path, release_brain, monkeypatch):
    census, published = malecns.census, malecns.census(release_brain)
    monkeypatch.setattr(
        malecns, "census", lambda brain: {k: (v[0], published[k][0]) for k, v in census(brain).items()}
    )
    with pytest.warns(BrainWarning) as warnings:
        prepare_malecns(tmp_path, tables=mirror.folder)
    assert not mirror.starts
    assert [str(one.message)[:26] for one in warnings] == ["The brain has no reflexes."]  # it has no LC10a


@pytest.mark.parametrize(
    ("faults", "cause", "resumed_at"),
    [
        (["cut", 503, 503], "HTTP 503", 100_000),
        ([404], "HTTP 404", 0),
        (["wrong"], "SHA-256", 0),
        (["portal"], "sign-in page", 0),
        (["cut", "portal"], "sign-in page", 100_000),
        (["cut", "portal with no length"], "sign-in page", 100_000),
    ],
)
def test_a_failed_download_leaves_no_brain_and_the_next_goes_on(mirror, tmp_path, faults, cause, resumed_at):
    mirror.faults[:] = faults
    with pytest.raises(BrainError, match=cause):
        prepare_malecns(tmp_path)
    with pytest.raises(BrainError, match="No brain is prepared"):
        load_brain(tmp_path)
    mirror.starts.clear()
    prepare_malecns(tmp_path)
    assert mirror.starts == [resumed_at]


@pytest.mark.parametrize(("faults", "starts"), [([], [0, 0, 4, 0]), (["no ranges"], [0, 0, 0])])
def test_a_bad_partial_file_is_replaced(mirror, tmp_path, faults, starts):
    (tmp_path / "downloads").mkdir()
    malecns.FILES[2].unfinished(tmp_path / "downloads").write_bytes(b"junk")
    mirror.faults[:] = faults
    prepare_malecns(tmp_path)
    assert mirror.starts == starts


class Socks(StreamRequestHandler):
    """A SOCKS5 proxy that joins every request to the mirror."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        self.server.asked.append(self.rfile.read(10)[4:8])
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(self.server.mirror) as onward:
            onward.sendall(b"".join(iter(self.rfile.readline, b"\r\n")) + b"\r\n")
            shutil.copyfileobj(onward.makefile("rb"), self.wfile)


def test_a_socks_proxy_is_used_and_an_unknown_kind_is_named(mirror, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ALL_PROXY", "socks4://me:hush@127.0.0.1:9")
    with pytest.raises(BrainError, match="socks5://") as refusal:
        prepare_malecns(tmp_path)
    assert "hush" not in str(refusal.value)
    with ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.mirror, proxy.asked = mirror.server_address, []
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        assert prepare_malecns(tmp_path).info.name == "malecns-v1.0"
        proxy.shutdown()
    assert proxy.asked == [socket.inet_aton("127.0.0.1")] * 3


def test_the_disk_is_checked_before_any_download(mirror, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5_000_000))
    with pytest.raises(BrainError, match="5 MB are free"):
        prepare_malecns(tmp_path)
    assert not mirror.starts


def test_other_tables_never_get_the_releases_name(release_dir, release_brain, tmp_path):
    with pytest.raises(BrainError, match="--unpinned"):
        prepare_malecns(tmp_path, tables=release_dir)
    assert release_brain.info.name == "unpinned"


def test_the_compiler_keeps_every_neuron_edge_and_synapse(release_brain):
    release, info = Release(scale=0.03), release_brain.info
    assert (info.neurons, info.edges, info.synapses) == (
        release.count,
        len(release.pre),
        release.synapses.sum(),
    )


def test_the_releases_quirks(tmp_path):
    network = Network()
    glia, fragment = network.add("x", status="Glia"), network.add("x", superclass="")
    receptor, blind = (network.add("R8y", "histamine", rootSide=side) for side in ("L", "unknown"))
    low, high, nowhere = (network.add("Mi1", column=c) for c in ((1, 1), (9, 7), (float("nan"), 2)))
    excited = network.add("aMe12", None, somaLocation=[1, 2, 3])
    for post, synapses in (
        (high, 5),
        (low, 5),
        (nowhere, 50),
        (excited, 2),
        (receptor, 1),
        (glia, 9),
        (fragment, 9),
    ):
        network.join(receptor, post, synapses)
    network.join(blind, low, 5)
    brain = network.compile(tmp_path)

    assert (brain.info.neurons, brain.info.positioned) == (len(network.annotations) - 2, 1)
    (index,) = brain.select("R8y", "L")
    edges = brain.edge_table(index)
    assert sorted(edges["synapses"].to_numpy() * edges["sign"].to_numpy()) == [-50, -5, -5, -1, 2]
    pixels = dict(zip(brain.cells.roles["eye"].tolist(), brain.arrays["eye_pixels"].tolist(), strict=True))
    assert {cell: divmod(pixel, 320) for cell, pixel in pixels.items()} == {
        0: (179, 0), 2: (0, 191), 4: (179, 319), 6: (0, 127), index: (179, 0)
    }  # fmt: skip


def test_an_interrupted_write_keeps_the_brain_that_was_there(tmp_path, monkeypatch):
    before = prepare_standin(tmp_path, scale=0.01).info

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        prepare_standin(tmp_path, scale=0.01, seed=1)
    assert load_brain(tmp_path).info == before
    assert [path.name for path in tmp_path.glob("brain*")] == ["brain.fly"]


def test_only_the_stand_in_is_overwritten_unasked(tmp_path, release_dir):
    prepare_standin(tmp_path, scale=0.01)
    prepare_malecns(tmp_path, tables=release_dir, unpinned=True)
    with pytest.raises(BrainError, match="--replace"):
        prepare_standin(tmp_path, scale=0.01)
    assert prepare_standin(tmp_path, scale=0.01, replace=True).info.synthetic


def test_any_damage_is_found_on_loading_and_cured_by_preparing(tmp_path):
    info = prepare_standin(tmp_path, scale=0.01).info
    path = tmp_path / "brain.fly"
    good = path.read_bytes()
    flipped = [
        good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :]
        for at in np.linspace(0, len(good) - 1, 9, dtype=int)
    ]
    for data in (*flipped, b"", good[:-1], good + b"\0"):
        path.write_bytes(data)
        with pytest.raises(BrainError, match=r"corrupt.*flyorch prepare"):
            load_brain(tmp_path)
    assert prepare_standin(tmp_path, scale=0.01).info == info
