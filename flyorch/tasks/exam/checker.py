"""Calls a program's functions and reports what they return.

As a script it reads the program and the calls on stdin, marshalled, and prints the answers in hex, which
spares it the import of json on every turn. It is never told what to expect.
"""

import io
import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

MOST_LINES = 5_000  # counted and not timed, so that an endless loop fails the same way on any machine
ENDLESS = "did not finish"
HEADING = "answers"
# Loaded beforehand for a program that imports, so that loading them does not use up its lines.
COMMON_MODULES = ("collections.abc", "contextlib", "json", "typing")


class Endless(BaseException):
    pass


def call(program: "CodeType", expression: str) -> str:
    lines = 0

    def count(frame: "FrameType", event: str, argument: object) -> "Any":
        nonlocal lines
        lines += event == "line"
        if lines > MOST_LINES:
            raise Endless
        return count

    tracer, stdout, names = sys.gettrace(), sys.stdout, dict[str, object]()
    try:
        question = compile(expression, "test", "eval")
        sys.stdout = io.StringIO()
        sys.settrace(count)
        exec(program, names)
        return repr(eval(question, names))[:300]
    except Endless:
        return ENDLESS
    except (Exception, SystemExit) as error:
        return f"raised {type(error).__name__}"
    finally:
        sys.settrace(tracer)
        sys.stdout = stdout


def answers(source: str, expressions: list[str]) -> list[str]:
    try:
        program = compile(source, "program", "exec")
    except Exception as error:
        return [f"raised {type(error).__name__}"] * len(expressions)
    return [call(program, expression) for expression in expressions]


def read_answers(output: str) -> list[str]:
    """Return the script's answers, or none unless it got as far as its last line."""
    heading, *given = output.removesuffix("\n").rpartition("\n")[2].split(" ")
    given = given if heading == HEADING else []
    try:
        return [bytes.fromhex(answer).decode(errors="surrogatepass") for answer in given]
    except ValueError:
        return []


if __name__ == "__main__":
    text, calls = marshal.load(sys.stdin.buffer)
    for module in COMMON_MODULES if "import" in text else ():
        __import__(module)
    print("\n" + HEADING, *(answer.encode(errors="surrogatepass").hex() for answer in answers(text, calls)))
