"""What is particular to the backends that take --agent-command."""

import pytest

from flyorch.agents.backend import Request
from flyorch.agents.registry import create_backend, outlook
from flyorch.agents.send import Send
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction

AWKWARD = 'it\'s "$(touch made)" `touch made`; é'


@pytest.fixture
def send(tmp_path):
    def send(line, backend="command"):
        agent, entries = create_backend(backend, agent_command=line), []
        request = Request(
            AWKWARD, Instruction.FIX, tmp_path, tmp_path / AWKWARD, 60, editable=[AWKWARD, "-f"]
        )
        verdict = Send(agent, tmp_path / "output", {}, on_entry=entries.append).run(request).verdict
        return verdict, "\n".join(entry.text for entry in entries)

    return send


@pytest.mark.parametrize(
    "line",
    [
        "cat",
        "cat {prompt_file}",
        'cat "{prompt_file}"',
        "cat '{prompt_file}'",
        'printf %s "$(cat {prompt_file})"',
        'set -- {files}; printf %s "$1"; test "$2" = ./-f',
    ],
)
def test_the_prompt_and_every_path_stay_text(send, tmp_path, line):
    verdict, said = send(line)
    assert (verdict.outcome, verdict.message, said) == ("completed", "", AWKWARD)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("backend", "line", "outcome", "cause"),
    [
        ("command", "echo Edited.; exit 1", "completed", "error_exit"),
        ("command", "echo Error: status 401 >&2; exit 1", "failed", "login"),
        ("command", "true; no-such-program", "failed", "not_started"),
        ("command", "kill -9 $$", "failed", "unfinished"),
        ("acp", "echo Hello", "failed", "not_started"),
    ],
)
def test_how_a_program_that_asks_no_model_ends(send, backend, line, outcome, cause):
    verdict, _ = send(line, backend)
    assert (verdict.outcome, verdict.cause) == (outcome, cause)


@pytest.mark.parametrize(
    ("backend", "line", "said"),
    [
        ("command", None, "Name it with --agent-command"),
        ("local", "true", "goes with --backend command"),
        ("acp", "A=1 no-such-program --acp", "no-such-program is not a program on PATH"),
        ("command", "echo {model}", "Name one with --model"),
    ],
)
def test_a_command_that_cannot_work_is_refused_before_any_call(backend, line, said):
    with pytest.raises(FlyorchError, match=said):
        create_backend(backend, agent_command=line).check()


@pytest.mark.parametrize("line", ["[ -f a ] && cat", "while read a; do :; done", "(cat)"])
def test_a_command_that_begins_with_a_word_of_the_shell_is_not_named_after_it(line):
    agent = create_backend("command", agent_command=line)
    assert agent.check().label == "The program sh"
    assert "go to whichever server your --agent-command chooses" in outlook(agent)[0]
