"""A project for queues and races, whose tests look for words in its source."""

import tomlkit

from tests.support.projects import git, write_files

CASES, SHARED = "tests/cases.sh", "src/shared.sh"
# Each line of the cases is a test, which wants a word to be there, or with ! not to be.
RUNNER = f"""echo '<testsuite>' > {{junit}}; source=$(cat src/*)
while IFS="'" read -r _ name _ word _; do
  case $source in *"${{word#!}}"*) found=${{word#!}};; *) found=!${{word#!}};; esac
  result=; [ $found = $word ] || result="<failure message='wanted $word'/>"
  echo "<testcase name='$name' file='{CASES}'>$result</testcase>"
done < {CASES} >> {{junit}}; echo '</testsuite>' >> {{junit}}
"""


def case(word, name=None):
    return f"it('{name or word}', '{word}')\n"


def adding(word, also=":", **more):
    """A turn of the fake agent that adds a word and its test, or does nothing if they are there."""
    add = (
        f'echo {word}=1 > src/{word}.sh; grep -q "\'{word}\')" {CASES} || printf %s "{case(word)}" >> {CASES}'
    )
    return {"shell": f"{add}\n{also}", **more}


def word_project(root, files=(), **keys):
    task = tomlkit.dumps({"name": "words", "test": RUNNER, "conditions": ["always-fix"], **keys})
    usual = {SHARED: "base=1\n", CASES: case("base"), "CHANGES.md": "# Changes\n", "flyorch.toml": task}
    write_files(root, usual | dict(files))
    for command in (
        "init -b main",
        "config user.name Ann",
        "config user.email a@b.c",
        "add .",
        "commit -m one",
    ):
        git(root, *command.split())
    return root


def subjects(root, branch="night"):
    return git(root, "log", "--reverse", "--format=%s", f"main..{branch}").decode().splitlines()
