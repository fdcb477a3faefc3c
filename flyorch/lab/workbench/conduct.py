"""Who did the work that a report holds, and under which rules. Its summary heads the report."""

from collections import Counter

from flyorch.lab.views import Activity, Actor, View
from flyorch.lab.workbench.views import BenchEntry, BenchTrial
from flyorch.text import counted

LAPSES_LISTED = 5
NO_PROOF = (
    "This is no proof against a determined student, who can edit the files, work in a second lab, or copy "
    "from an agent's chat. What an agent only reads is not recorded."
)


class Lapse(View):
    """This is a time when the rules were off, and the trials that it spans."""

    since: str
    until: str | None = None
    first_trial: int
    last_trial: int | None = None

    def holds(self, trial: BenchTrial) -> bool:
        return self.first_trial <= trial.number and (
            self.last_trial is None or trial.number <= self.last_trial
        )


class Conduct(View):
    names: list[str]
    """These are the student's names, the latest first. Outside an assignment there are none."""
    ruled: bool
    lapses: list[Lapse]
    earlier_trials: dict[Actor, int]
    """This counts the trials of the assignment's experiment from before it was opened."""
    actions: list[Activity]
    trials: list[BenchTrial]
    entries: list[BenchEntry]

    def summary(self) -> list[str]:
        """Stored reports hold these words and are checked against them, so other words are a new format."""
        lines = [self._agent(), self._rules()]
        if earlier := sum(self.earlier_trials.values()):
            lines.append(
                f"Before the assignment was opened, this lab ran {counted(earlier, 'trial')} of its "
                f"experiment, {self.earlier_trials.get('agent', 0)} of them by an agent."
            )
        if others := self.names[1:]:
            lines.append(
                f"It was also opened under {counted(len(others), 'other name')}: {', '.join(others)}."
            )
        return lines

    def _agent(self) -> str:
        actions = Counter(done.part for done in self.actions if done.actor == "agent")
        trials, entries = (sum(one.actor == "agent" for one in made) for made in (self.trials, self.entries))
        if not (actions or trials or entries):
            return "No agent changed anything in the lab."
        fits = sum((done.actor, done.action) == ("agent", "fit_model") for done in self.actions)
        elsewhere = f", {actions['circuit']} of them on circuits" if actions["circuit"] else ""
        return (
            f"An agent took {counted(actions.total(), 'action')}{elsewhere}. It ran {trials} of "
            f"{counted(len(self.trials), 'trial')}, made {counted(fits, 'fit')}, and wrote {entries} of the "
            f"notebook's {len(self.entries)} entries."
        )

    def _rules(self) -> str:
        if not self.ruled:
            return "Assignment mode was never on."
        if not self.lapses:
            began = "the assignment was opened" if self.names else "assignment mode was first turned on"
            return f"The rules were never off after {began}."
        periods = [
            f"from {clock(lapse.since)} " + (f"to {clock(lapse.until)}" if lapse.until else "on")
            for lapse in self.lapses[:LAPSES_LISTED]
        ]
        more = ", and later" if len(self.lapses) > LAPSES_LISTED else ""
        trials = [trial for trial in self.trials if any(lapse.holds(trial) for lapse in self.lapses)]
        return (
            f"The rules were off {counted(len(self.lapses), 'time')} (UTC): {', '.join(periods)}{more}. "
            f"Meanwhile the lab ran {counted(len(trials), 'trial')}, "
            f"{sum(trial.actor == 'agent' for trial in trials)} of them by an agent."
        )


def clock(time: str) -> str:
    return time[:19].replace("T", " ")
