import json
import stat
import zipfile

import pytest

from flyorch.evidence import archive
from flyorch.evidence.archive import BadArchive, opened
from tests.support.running import contents

SPIKES = f"public/{'0' * 64}.spikes"


@pytest.fixture
def packed(flyorch, pilot):
    return flyorch.folder / flyorch.on_run("pack").expect(0).json["archive"]


def repack(path, change):
    with zipfile.ZipFile(path) as source:
        files = {name: source.read(name) for name in source.namelist()}
    change(files)
    with zipfile.ZipFile(path, "w") as target:
        for name, content in files.items():
            target.writestr(name, content)


def test_status_verify_report_and_pack_open_an_archive_as_they_do_its_run(
    flyorch, packed, small_brain_dir, tmp_path
):
    from_run, from_archive = (
        flyorch("status", "--run-dir", p, "--json").expect(0).json for p in (flyorch.run_dir, packed)
    )
    assert from_archive["attempts"] == [{**attempt, "patch": None} for attempt in from_run["attempts"]]
    result = flyorch("verify", "--run-dir", packed, "--data-dir", small_brain_dir, "--json").expect(0).json
    assert "withheld" in result["skipped"][0]

    for source, name in ((flyorch.run_dir, "first"), (packed, "second")):
        flyorch("report", "--run-dir", source, "--output-dir", tmp_path / name).expect(0)
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    assert (tmp_path / "first/run.flyrec").read_bytes() == packed.read_bytes()


def test_a_published_copy_cannot_be_resumed(flyorch, packed, tmp_path):
    with opened(packed) as folder:
        assert "published copy" in flyorch("run", "--run-dir", folder).error


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            lambda files: files.update({"journal.jsonl": files["journal.jsonl"].rsplit(b"\n", 2)[0] + b"\n"}),
            "ends elsewhere",
        ),
        (lambda files: files.pop(min(name for name in files if name.endswith("patch"))), "patch is missing"),
        (
            lambda files: files.update({min(n for n in files if n.startswith("redacted")): b"{}"}),
            "does not match",
        ),
        (lambda files: files.update({"flyrec.json": b"[]"}), "cannot be read"),
        (lambda files: files.pop("flyrec.json"), "has no flyrec.json"),
    ],
    ids=["shortened", "missing", "changed", "bad manifest", "no manifest"],
)
def test_a_changed_archive_is_corrupt(flyorch, packed, change, words):
    repack(packed, change)
    result = flyorch("verify", "--run-dir", packed, "--json").expect(1).json
    assert result["verdict"] == "CORRUPT"
    assert words in result["problem"]
    assert packed.name in result["problem"]


def test_withholding_a_patch_cannot_earn_identical(flyorch, packed, small_brain_dir):
    def withhold(files):
        manifest = json.loads(files["flyrec.json"])
        manifest["withheld"] += [name for name in files if name.endswith(".patch")]
        files["flyrec.json"] = json.dumps(manifest)

    repack(packed, withhold)
    assert (
        flyorch("verify", "--run-dir", packed, "--data-dir", small_brain_dir)
        .expect(1)
        .stdout.startswith("PARTIAL")
    )


def test_a_later_format_asks_for_an_upgrade(flyorch, packed):
    repack(packed, lambda files: files.update({"flyrec.json": '{"format": 2}'}))
    assert "Upgrade" in flyorch("verify", "--run-dir", packed).error


@pytest.mark.parametrize(
    ("name", "mode", "words"),
    [
        ("../escaped", stat.S_IFREG, "does not belong"),
        ("/tmp/escaped", stat.S_IFREG, "does not belong"),
        (f"public/../../{SPIKES}", stat.S_IFREG, "does not belong"),
        (SPIKES, stat.S_IFLNK, "a link"),
    ],
)
def test_an_escaping_path_or_a_link_is_refused_before_anything_is_written(tmp_path, name, mode, words):
    member = zipfile.ZipInfo(name)
    member.external_attr = mode << 16
    with zipfile.ZipFile(tmp_path / "bad.flyrec", "w") as bad:
        for one in ("journal.jsonl", "flyrec.json", member):
            bad.writestr(one, "target")
    with (tmp_path / "bad.flyrec").open("rb") as file, pytest.raises(BadArchive, match=words):
        archive.unpack(file, "bad.flyrec", tmp_path / "inside")
    assert list(contents(tmp_path)) == ["bad.flyrec"]


def test_a_size_past_the_limit_and_a_file_that_is_no_archive_are_refused(flyorch, tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.flyrec", "w") as bomb:
        bomb.writestr(SPIKES, "")
        bomb.infolist()[0].file_size = archive.MOST_BYTES + 1
    (tmp_path / "text.flyrec").write_text("not a zip")
    assert "limit of 500 MB" in flyorch("status", "--run-dir", "bomb.flyrec").error
    assert "not a .flyrec archive" in flyorch("report", "--run-dir", "text.flyrec").error
