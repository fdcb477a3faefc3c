"""The release's studies, through today's command line."""

from tests.released.files import answer, unpack

STUDY = ("--study-dir", "study", "--json")


def test_a_finished_study_opens(flyorch, tmp_path):
    journal = unpack("finished-study", tmp_path / "study") / "study.jsonl"
    before = journal.read_bytes()
    assert answer(flyorch("study", *STUDY), "study")["status"] == "completed"
    assert answer(flyorch("verify", *STUDY), "verify a study")["verdict"] == "IDENTICAL"
    assert journal.read_bytes() == before


def test_a_paused_study_resumes(flyorch, tmp_path):
    """It was killed halfway through the line that ends the third of its four lanes."""
    unpack("paused-study", tmp_path / "study")
    result = answer(flyorch("study", *STUDY), "study of two seeds")
    assert (result["status"], result["attempts_ended"]) == ("completed", 4)
    assert flyorch("verify", *STUDY).expect(0).json["verdict"] == "IDENTICAL"
