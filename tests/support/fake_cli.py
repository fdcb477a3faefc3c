"""Stands in for `codex` or `opencode`. It logs each send, then does what script.json says for it."""

import _json
import fcntl
import os
import sys
import time


class Plain:
    """This sets up the C half of json. The other half imports re, which would double the cost of a start."""

    strict, object_hook, object_pairs_hook = True, None, None
    parse_int, parse_float, parse_constant = int, float, float


def loads(text):
    return _json.make_scanner(Plain)(text, 0)[0]


def dumps(value):
    encode = _json.make_encoder(None, None, _json.encode_basestring_ascii, None, ": ", ", ", 0, 0, 1)
    return "".join(encode(value, 0))


folder, name, *arguments = sys.argv[1:]
with open(f"{folder}/script.json") as file:
    script = loads(file.read())

prompt = sys.stdin.read()
workplaces, attempt = os.path.split(os.getcwd().rpartition("/workspace")[0])
# A task file's workspace is away from its run, with a link to one of the run's private files.
is_away = os.path.islink(f"{workplaces}/owner")
below_run = os.path.dirname(os.readlink(f"{workplaces}/owner")) if is_away else workplaces
run_dir = os.path.dirname(below_run)
with open(f"{run_dir}/journal.jsonl") as file:
    reserved = [record for record in map(loads, file) if record["type"] == "reserved"]
with open(f"{folder}/sends.jsonl", "a+") as log:
    fcntl.flock(log, fcntl.LOCK_EX)
    log.seek(0)
    earlier = [loads(line) for line in log]
    send = {
        "prompt": prompt,
        "argv": arguments,
        "run": os.path.basename(run_dir),
        "attempt": attempt,
        "time": time.time(),
        "pid": os.getpid(),
        "env": dict(os.environ),
    }
    log.write(dumps({**send, "reservations": len(reserved), "turn": reserved[-1]["turn"]}) + "\n")

verb = {"Analyze": "investigate", "Fix": "fix", "Run": "test", "Write": "test"}[prompt.split()[0]]
call = f"{send['run']}:{len(reserved)}"
keys = (f"send{len(earlier) + 1}", call, send["run"], verb)
turn = next(filter(None, map(script.get, keys)), script.get("always", {}))
os.environ.update(RUN=send["run"], CALL=call)
flag = "resume" if name == "codex" else "--session"
session = arguments[arguments.index(flag) + 1] if flag in arguments else f"ses_fake{os.getpid()}"
session = turn.get("session", session)
resumes = [
    flag in one["argv"] for one in (*earlier, send) if (one["run"], one["attempt"]) == (send["run"], attempt)
]
sends_in_session = 1 + [*reversed(resumes), False].index(False)


def emit(**event):
    print(dumps({**event, **({"sessionID": session} if name == "opencode" else {})}), flush=True)


def finish_step(reason):
    tokens = (
        {"tokens": {"input": 100, "output": 20}, "cost": turn.get("cost", 0)}
        if turn.get("usage", True)
        else {}
    )
    emit(type="step_finish", part={"reason": reason, **tokens})


if "lines" not in turn:
    emit(type="thread.started", thread_id=session) if name == "codex" else emit(type="step_start")
for path, content in turn.get("write", {}).items():
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "w") as file:
        file.write(content)
if "shell" in turn:
    os.system(turn["shell"])
for _ in range(turn.get("steps", 0)):
    finish_step("tool-calls")
    time.sleep(turn.get("step_seconds", 0))
    emit(type="step_start")
time.sleep(turn.get("sleep", 0))
if "lines" in turn:
    print(*turn["lines"], sep="\n", flush=True)
elif name == "codex":
    emit(
        type="item.completed",
        item={"id": "item_0", "type": "agent_message", "text": turn.get("say", "Done.")},
    )
    total = {"input_tokens": 100 * sends_in_session, "output_tokens": 20 * sends_in_session}
    emit(type="turn.completed", **({"usage": total} if turn.get("usage", True) else {}))
else:
    emit(type="text", part={"text": turn.get("say", "Done.")})
    finish_step("stop")
sys.stderr.write(turn.get("stderr", ""))
time.sleep(turn.get("linger", 0))
sys.exit(turn.get("exit", 0))
