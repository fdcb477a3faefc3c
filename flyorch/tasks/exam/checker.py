"""Calls a program's functions and reports what they return.

As a script it reads the program and the calls on stdin. It is never told what to expect.
"""

import contextlib
import io
import json
import sys
from collections.abc import Sequence
from types import FrameType
from typing import Any

MOST_LINES = 5_000  # counted and not timed, so that an endless loop fails the same way on any machine
ENDLESS = "did not finish"


class Endless(BaseException):
    pass


def call(source: str, expression: str) -> str:
    lines = 0

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines
        lines += event == "line"
        if lines > MOST_LINES:
            raise Endless
        return count

    earlier, names = sys.gettrace(), dict[str, object]()
    try:
        program, question = compile(source, "program", "exec"), compile(expression, "test", "eval")
        with contextlib.redirect_stdout(io.StringIO()):
            sys.settrace(count)
            exec(program, names)
            return repr(eval(question, names))[:300]
    except Endless:
        return ENDLESS
    except (Exception, SystemExit) as error:
        return f"raised {type(error).__name__}"
    finally:
        sys.settrace(earlier)


def answers(source: str, expressions: Sequence[str]) -> list[str]:
    return [call(source, expression) for expression in expressions]


if __name__ == "__main__":
    print("\n" + json.dumps(answers(*json.load(sys.stdin))))
