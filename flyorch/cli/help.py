"""Lays out `--help` under headings that say what a user wants to do."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from typer.core import TyperCommand, TyperGroup

RUN_FLAGS = {
    "The flags that matter most": (
        "plan",
        "branch",
        "jobs",
        "dry_run",
        "goal",
        "goal_file",
        "excuse_failing",
        "task",
        "backend",
        "model",
        "then_model",
        "max_cost",
        "max_calls",
        "race",
        "notify",
    ),
    "The agent's server and program": ("base_url", "api_key_env", "agent_command", "sandbox"),
    "Other limits": ("max_tokens", "calls_per_attempt", "deadline", "max_steps", "max_output_mb", "max_wait"),
    "Prices that flyorch does not know": ("price_input", "price_output", "price_cached"),
    "The brain and its selectors": (
        "data_dir",
        "conditions",
        "repeats",
        "strict",
        "memory",
        "learning",
        "threads",
    ),
}


def _write(formatter: Any, rows: dict[str, tuple[str, str]], sections: Mapping[str, Sequence[str]]) -> None:
    named = {name for names in sections.values() for name in names}
    for title, names in {**sections, "More": [name for name in rows if name not in named]}.items():
        if names := [name for name in names if name in rows]:
            with formatter.section(title):
                formatter.write_dl([rows[name] for name in names])


def in_sections(sections: Mapping[str, Sequence[Callable[..., None]]]) -> type[TyperGroup]:
    class Commands(TyperGroup):
        def format_commands(self, ctx: Any, formatter: Any) -> None:
            rows = {name: (f"{name:<9}", one.get_short_help_str(200)) for name, one in self.commands.items()}
            _write(formatter, rows, {title: [one.__name__ for one in sections[title]] for title in sections})

    return Commands


class RunFlags(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows = {str(flag.name): row for flag in self.get_params(ctx) if (row := flag.get_help_record(ctx))}
        _write(formatter, rows, RUN_FLAGS)
