"""A plan is read as people write it."""

import json

import pytest

from flyorch import FlyorchError
from flyorch.queues.plan import matched, read_plan

PLAN = """Use tabs.

- a bullet that is no task

## Parser

Mind the café.

- [ ] Accept `1,5`
  as a number.

  ```
  - [ ] no task
  ```
  - [ ] a step
- [x] Done already
  - [ ] with its steps

## Lexer

- [ ] Skip comments

<!--
+ [ ] Commented out
-->
"""
GOALS = [
    "Accept `1,5`\nas a number.\n\n```\n- [ ] no task\n```\n- [ ] a step",
    "Skip comments",
]


def read(tmp_path, content, name="plan.md"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_plan(tmp_path / name, pytest.fail)


def goals(entries):
    return [entry.goal for entry in entries if entry.is_open]


@pytest.mark.parametrize(
    "content",
    [
        PLAN,
        "# Tonight\n\n" + PLAN,
        "Tonight\n=======\n" + PLAN,
        "---\nauthor: me\n---\n" + PLAN,
        PLAN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAN.replace("\n", "\r").encode("cp1252"),
        PLAN.encode("utf-16"),
        PLAN.replace("\n- [", "\n* [").replace("[x]", "[X]"),
        PLAN.replace("\n- [", "\n• [").rstrip(),
        PLAN.replace("- [ ] Skip", "1. []\tSkip"),
        PLAN.replace("- [ ] Skip", "-[ ]Skip"),
    ],
)
def test_the_spelling_makes_no_difference(tmp_path, content):
    entries = read(tmp_path, content)
    assert goals(entries) == GOALS
    assert [entry.key for entry in entries] == [entry.key for entry in read(tmp_path, PLAN)]
    preamble = "Use tabs.\n\n- a bullet that is no task\n\n"
    assert [entry.context for entry in entries[::2]] == [
        f"{preamble}## Parser\n\nMind the café.",
        f"{preamble}## Lexer\n\n<!--\n+ [ ] Commented out\n-->",
    ]


def test_with_no_task_list_each_second_level_heading_is_a_goal(tmp_path):
    entries = read(
        tmp_path, "# Plan\nBe brief.\n## One\nDo it.\n### How\n- so\n## [x] Old\n\nTwo\n---\n# Notes\nNo."
    )
    assert goals(entries) == ["One\nDo it.\n### How\n- so", "Two"]
    assert {entry.context for entry in entries} == {"Be brief.\n# Notes\nNo."}


def test_an_item_is_told_what_stands_over_it_and_what_belongs_to_no_other(tmp_path):
    backend, frontend = "## Back\nUse Flask.\n### Auth\n", "## Front\nUse React.\n### Auth\n"
    rules = "## Rules\nKeep the API."
    plan = f"{backend}- [ ] a\n{frontend}- Login\n  - [ ] a\n- Logout\n  - [ ] a\n{rules}"
    entries = read(tmp_path, plan)
    assert [entry.context for entry in entries] == [
        f"{backend}{rules}",
        f"{frontend}- Login\n{rules}",
        f"{frontend}- Logout\n{rules}",
    ]
    assert read(tmp_path, plan[plan.index("## Front") :])[0].key == entries[1].key != entries[0].key


def test_a_folder_is_read_in_the_order_of_its_numbers(tmp_path):
    issues = [
        {"number": 7, "title": "Crash", "body": "On\r\nstart"},
        {"number": 3, "title": "Typo", "body": None},
    ]
    for name, text in {
        "10.md": "## Last",
        "2.json": json.dumps(issues),
        "1.md": "- [ ] First",
        "README.md": "Hi",
    }.items():
        (tmp_path / name).write_text(text)
    warnings = []
    assert goals(read_plan(tmp_path, warnings.append)) == [
        "First",
        "Crash (#7)\nOn\nstart",
        "Typo (#3)",
        "Last",
    ]
    assert ["README.md has no item" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Just words.", "has no item"),
        ("[]", "has no item"),
        ('[{"title": "x"}]', "gh issue list --json number,title,body"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        ("".join(f"- [ ] {number}\n" for number in range(501)), "501 open items, and the limit is 500"),
        ("- [ ] long\n  " + "x" * 50_000, "over 50,000 characters"),
    ],
    ids=range(6),
)
def test_what_is_no_plan_is_refused(tmp_path, content, said):
    with pytest.raises(FlyorchError, match=said):
        read(tmp_path, content)


def test_an_item_keeps_its_number_when_the_plan_is_edited(tmp_path):
    known = read(tmp_path, "- [ ] a\n- [ ] twice\n- [ ] b\n  old\n- [ ] twice\n- [ ] gone\n")
    edited = read(tmp_path, "- [ ] new\n- [ ] b\n  more\n- [x] twice\n- [ ] twice\n* [ ]  a\n- [x] never\n")
    assert [(entry.goal, entry.is_open) for entry in matched(known, edited)] == [
        ("a", True),
        ("twice", False),
        ("b\nmore", True),
        ("twice", True),
        ("gone", False),
        ("new", True),
    ]
