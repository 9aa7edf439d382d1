"""What the runs of a search have shown so far."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from jvmlab.exploration.history import Part, Step
from jvmlab.exploration.races import Sighting, simple_name
from jvmlab.exploration.runs import Attempt
from jvmlab.exploration.scheduler import Rules
from jvmlab.exploration.variables import NOT_THREAD_SAFE
from jvmlab.trace.exploration import (
    Assumption,
    FaultKind,
    Gap,
    Harm,
    Obstacle,
    Race,
    ScheduleFault,
    ScheduleOutcome,
    Shared,
)
from jvmlab.trace.reasons import Unrepeatable
from jvmlab.trace.record import Ending

_ENDED = (Ending.FINISHED, Ending.EXIT, Ending.DEADLOCK)
_VAGUE = {Harm.OLD_VALUE, Harm.EITHER_WRITE}

_OVERWRITES = {Harm.LOST_UPDATE, Harm.BOTH_ACT}


@dataclass
class Witness:
    """A fault, and what is needed to take the run that showed it again."""

    fault: ScheduleFault
    rank: tuple[bool, bool, int]  # the lower, the better it shows the fault
    steps: list[Step]
    picks: list[tuple[int, int]]
    rules: Rules
    harms: set[Harm] = field(default_factory=set)
    places: set[tuple[str, Part]] = field(default_factory=set)  # of a race: variables and parts


class Findings:
    def __init__(self) -> None:
        self.witnesses: dict[object, Witness] = {}
        self.outcomes: dict[object, ScheduleOutcome] = {}
        self.gaps: set[Gap] = set()
        self.assumptions: set[Assumption] = set()
        self.fixed: set[Unrepeatable] = set()
        self.threads = 1
        self.order_of_output_varies = False

    def add(self, run: Attempt) -> None:
        if run.is_void:
            return
        vm, outcome = run.vm, run.outcome
        self.threads = max(self.threads, len(vm.scheduler.runners))
        self.gaps |= vm.gaps | _gaps_of(run)
        self.assumptions |= vm.assumptions
        self.fixed |= vm.unrepeatable
        self.order_of_output_varies |= vm.watch.has_unordered_prints
        if vm.scheduler.timeouts:
            self.assumptions.add(Assumption.LATE_TIMEOUTS)
        if (
            Unrepeatable.STACK_SIZE in vm.unrepeatable
        ):  # it may have overflowed in the search's code
            return
        for sighting in vm.watch.detector.sightings.values():
            self._add_race(run, sighting)
        if vm.uncaught and not (outcome and outcome.ending is Ending.LAUNCH_FAILED):
            fault = ScheduleFault(FaultKind.EXCEPTION, run.schedule, exception=vm.uncaught)
            self._add_fault(vm.uncaught.type, fault, run)
        if outcome is None or outcome.ending not in _ENDED:
            return
        if outcome.ending is Ending.DEADLOCK:
            waits = frozenset((wait.reason, wait.subject) for wait in outcome.waits)
            self._add_fault(waits, ScheduleFault(FaultKind.DEADLOCK, run.schedule), run)
        elif outcome.exit_code and not vm.uncaught:
            fault = ScheduleFault(FaultKind.EXCEPTION, run.schedule, exit_code=outcome.exit_code)
            self._add_fault(outcome.exit_code, fault, run)
        found = ScheduleOutcome(run.stdout, run.stderr, outcome.ending, run.schedule)
        known = self.outcomes.setdefault(key := replace(found, schedule=""), found)
        if found.schedule.count(",") < known.schedule.count(","):
            self.outcomes[key] = found

    def _add_race(self, run: Attempt, sighting: Sighting) -> None:
        variable, inside, harms = sighting.variable, sighting.inside, set(sighting.harms)
        if not harms:
            return
        if not variable.is_understood or (inside and not inside.startswith(NOT_THREAD_SAFE)):
            self.gaps.add(Gap(Obstacle.LIBRARY_RACE, variable.name))
            return
        shared, name = Shared.ELEMENT if variable.is_element else Shared.FIELD, variable.name
        if inside:
            shared, name, harms = Shared.OBJECT, simple_name(inside), {Harm.DAMAGE}
        elif name in run.vm.watch.detector.polled:
            harms.add(Harm.ENDLESS_LOOP)
        race = Race(shared, name, sighting.first, sighting.second, ())
        fault = ScheduleFault(FaultKind.RACE, run.schedule, race)
        is_mild = bool(harms & _OVERWRITES) and name not in run.vm.watch.detector.overwritten
        self._add_fault((shared, name), fault, run, harms, is_mild)
        self.witnesses[shared, name].places.add((variable.name, sighting.part))

    def _add_fault(
        self,
        key: object,
        fault: ScheduleFault,
        run: Attempt,
        harms: set[Harm] | None = None,
        is_mild: bool = False,
    ) -> None:
        """Of the runs with one fault, the best is whole, shows the harm, and has few switches."""
        scheduler, known = run.vm.scheduler, self.witnesses.get(key)
        rank = run.outcome is None, is_mild, len(scheduler.switches)
        if known is None or rank < known.rank:
            rules = replace(scheduler.rules, racy=set(scheduler.rules.racy))
            found = Witness(fault, rank, run.vm.history.steps, scheduler.picks, rules)
            found.harms = known.harms if known else set()
            self.witnesses[key] = found
        self.witnesses[key].harms |= harms or set()

    def ranked(self) -> list[Witness]:
        """The gravest first. The fields of a half-built object race too, but only as a result."""
        found = list(self.witnesses.values())
        if any(Harm.HALF_BUILT in each.harms for each in found):
            found = [each for each in found if not _is_in_construction(each)]
        return sorted(found, key=lambda each: list(FaultKind).index(each.fault.kind))

    def faults(self) -> tuple[ScheduleFault, ...]:
        faults = []
        for witness in self.ranked():
            fault, harms = witness.fault, witness.harms - _VAGUE or witness.harms
            if fault.race:
                race = replace(fault.race, harms=tuple(each for each in Harm if each in harms))
                fault = replace(fault, race=race)
            faults.append(fault)
        return tuple(faults)


def _is_in_construction(witness: Witness) -> bool:
    race = witness.fault.race
    if race is None or race.first.method != "<init>" or not race.first.writes:
        return False
    return not race.second.writes and (race.first.class_name or "") in race.name + "."


def _gaps_of(run: Attempt) -> set[Gap]:
    vm, outcome, gaps = run.vm, run.outcome, set()
    if vm.has_finalizers:
        gaps.add(Gap(Obstacle.FINALIZERS))
    if Unrepeatable.STACK_SIZE in vm.unrepeatable:
        gaps.add(Gap(Obstacle.STACK))
    if outcome and outcome.ending is Ending.UNSUPPORTED:
        gaps.add(Gap(Obstacle.LEFT_OUT, outcome.left_out))
    elif outcome and outcome.ending is Ending.LAUNCH_FAILED:
        gaps.add(Gap(Obstacle.NOT_LAUNCHED))
    elif outcome and outcome.ending not in _ENDED:
        gaps.add(Gap(Obstacle.LIMIT, outcome.limit))
    return gaps
