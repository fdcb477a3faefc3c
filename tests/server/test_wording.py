import pytest

from flyorch.journal.budget import Usage
from flyorch.journal.endings import Ending
from flyorch.journal.note import Note
from flyorch.server.file_changes import describe_changes, stamps_of
from flyorch.server.moments import describe_usage
from flyorch.server.outcomes import CAUSE_CHARACTERS, message_of


def test_a_long_error_loses_its_middle_and_keeps_its_cure():
    message = message_of(Ending("Login failed: " + "noise " * 5000 + "Log in again.", "flyorch run"))
    assert message.startswith("Login failed: noise") and len(message) < CAUSE_CHARACTERS + 30
    assert message.endswith("noise Log in again.\nNext: `flyorch run`")


@pytest.mark.parametrize(
    ("usage", "said"),
    [
        (Usage(complete=True), ""),
        (Usage(), "tokens unknown"),
        (
            Usage(input=1200, output=34, cost=0.5, complete=True, requests=2),
            "2 requests, 1,234 tokens, $0.50",
        ),
        (Usage(input=10, cost=0.25, requests=1), "1 request, at least 10 tokens, at least $0.25"),
    ],
)
def test_a_calls_usage_is_never_given_as_surer_than_it_is(usage, said):
    assert describe_usage(usage) == said


def test_changed_new_and_deleted_files_are_named(tmp_path):
    (tmp_path / ".git").mkdir()
    for name in ("kept", "edited", "deleted"):
        (tmp_path / name).write_text("1")
    before = stamps_of(tmp_path)
    (tmp_path / ".git" / "index").touch()
    assert describe_changes(before, tmp_path) == "No file of the workspace changed."
    (tmp_path / "edited").write_text("22")
    (tmp_path / "deleted").rename(tmp_path / "new")
    assert describe_changes(before, tmp_path).endswith(": deleted, edited, new.")


def test_a_note_holds_until_its_journal_grows_and_a_damaged_one_is_no_note(tmp_path):
    note = Note(tmp_path / "notes" / "one.json", tmp_path / "journal")
    note.leave("refused", "No brain.")
    assert (note.read("refused"), note.read("paused")) == ("No brain.", None)
    (tmp_path / "journal").write_text("a record")
    assert note.read("refused") is None
    (tmp_path / "notes" / "one.json").write_text("{")
    assert note.read("refused") is None
