"""The search as a whole: first for faults, then for the different outputs, within a budget."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import isqrt
from typing import NamedTuple

from jvmlab.engine import heap, session
from jvmlab.exploration import runs, shortening
from jvmlab.exploration.findings import Findings
from jvmlab.exploration.policies import AtRandom, Policy
from jvmlab.exploration.reduction import DepthFirst
from jvmlab.exploration.runs import Attempt, Program
from jvmlab.exploration.scheduler import Rules
from jvmlab.trace.exploration import Assumption, Exploration, Gap, Obstacle
from jvmlab.trace.reasons import Limit, Unrepeatable

_WORK_A_SCHEDULE = 15_000
_RANDOM_RUNS = 20
_SHORTENED = 3  # faults
_ENDS_SEARCH = {Obstacle.FILES, Obstacle.NETWORK, Obstacle.DIVERGED, Obstacle.NOT_LAUNCHED}


class Budget(NamedTuple):
    """Counted, not timed, so that a verdict is the same on every machine. See `runs` for work."""

    schedules: float
    work: float
    extra_work: float  # for more faults and outputs, once the verdict is known

    @classmethod
    def of(cls, schedules: int | None) -> Budget:
        most = schedules or float("inf")
        return cls(most, most * _WORK_A_SCHEDULE, most * _WORK_A_SCHEDULE / 200)


SHORT = Budget(100, 330_000, 0)  # after an ordinary run


class Search:
    def __init__(
        self,
        program: Program,
        budget: Budget,
        *,
        early_timeouts: bool = False,
        spurious_wakeups: bool = False,
    ) -> None:
        self._program, self._budget = program, budget
        self._rules = Rules(spurious_wakeups=spurious_wakeups, is_rehearsal=True)
        self._rules.most_steps = budget.work / 3_000 + 900
        self._rules.early_nanos = float("inf") if early_timeouts else 0
        self._runs, self._findings = runs.Runs(program), Findings()
        self._schedules = self._work = 0
        self._most_work = budget.work
        self._random_runs = 0

    def run(self, progress: Callable[[int], object] = lambda schedules: None) -> Exploration:
        findings, self._progress = self._findings, progress
        with session.one_thread_at_a_time, session.seldom_collecting():
            is_whole = self._depth_first()
            gaps = set(findings.gaps)
            if not is_whole and self._is_spent():
                gaps.add(Gap(Obstacle.BUDGET))
            is_whole = is_whole and not gaps
            if is_whole and findings.order_of_output_varies:
                # A program cannot read what it has printed, so that order changes no verdict.
                self._wind_down()
                self._rules.orders_output = True
                is_whole = self._depth_first()
            self._shorten()
        return Exploration(
            self._schedules,
            findings.faults(),
            tuple(findings.outcomes.values()),
            is_whole,
            tuple(sorted(gaps, key=lambda gap: (list(Obstacle).index(gap.obstacle), gap.subject))),
            self._assumptions(),
            tuple(each for each in Unrepeatable if each in findings.fixed),
            findings.threads,
        )

    def _depth_first(self) -> bool:
        """Whether it came to its end."""
        policy = DepthFirst()
        while not self._is_spent():
            run = self._try(policy)
            if run.is_void:
                policy = DepthFirst()
                continue
            if not policy.followed_through and not run.vm.gaps and not self._is_spent():
                self._findings.gaps.add(Gap(Obstacle.DIVERGED))
            if any(gap.obstacle in _ENDS_SEARCH for gap in self._findings.gaps):
                return False
            if self._learn(run):
                policy = DepthFirst()
            elif not policy.advance(run.vm.scheduler.cut_off):
                return True
            if self._at_random():
                policy = DepthFirst()
        return False

    def _at_random(self) -> bool:
        """Takes the random runs that are due. Returns whether the rules have changed."""
        learnt = False
        while self._random_runs < self._random_runs_due() and not self._is_spent():
            learnt |= self._learn(self._try(AtRandom(self._random_runs)))
            self._random_runs += 1
        return learnt

    def _random_runs_due(self) -> int:
        """They are a small share of the runs, and a search that is soon done has none."""
        if self._findings.witnesses or self._rules.orders_output:
            return 0
        if self._work > self._budget.work / 3:
            return _RANDOM_RUNS
        return min(_RANDOM_RUNS, isqrt(self._schedules) - 2)

    def _try(self, policy: Policy) -> Attempt:
        run = self._attempt(policy, self._rules)
        self._schedules += 1
        self._work += run.work
        self._findings.add(run)
        if self._findings.witnesses:
            self._wind_down()
        elif self._findings.gaps:  # it cannot be safe, so only a fault is worth looking for
            self._most_work = min(self._most_work, self._work + 10 * self._budget.extra_work)
        self._progress(self._schedules)
        return run

    def _attempt(self, policy: Policy, rules: Rules) -> Attempt:
        """One run may take a quarter of the budget."""
        heap.free_dead_heaps()
        limit, share = self._program.launch.limits.steps, self._budget.work / 4
        steps = min(limit or float("inf"), share * runs.STEPS_A_UNIT)
        rules.most_accesses = share / runs.AN_ACCESS
        run = self._runs.attempt(policy, rules, int(steps) if steps < 2**63 else None)
        if run.outcome and run.outcome.limit is Limit.STEPS and steps != limit:
            run.vm.gaps.add(Gap(Obstacle.LONG_RUN))
            return run._replace(outcome=None)
        return run

    def _learn(self, run: Attempt) -> bool:
        """Whether the run showed that more can happen than the rules allowed."""
        rules, vm = self._rules, run.vm
        wider = replace(
            rules,
            racy=rules.racy | vm.watch.detector.sightings.keys(),
            early_nanos=max(rules.early_nanos, vm.scheduler.longest_timeout_slept_through()),
            can_tell=rules.can_tell | vm.can_tell,
        )
        self._rules = wider
        return wider != rules

    def _wind_down(self) -> None:
        self._most_work = min(self._most_work, self._work + self._budget.extra_work)

    def _is_spent(self) -> bool:
        return self._schedules >= self._budget.schedules or self._work >= self._most_work

    def _shorten(self) -> None:
        """A run that shows the same fault with fewer switches becomes its witness."""
        findings = self._findings
        for witness in findings.ranked()[:_SHORTENED]:
            work = 0
            for policy in shortening.candidates(witness, findings.threads):
                if work >= self._budget.extra_work / _SHORTENED:
                    break
                findings.add(run := self._attempt(policy, witness.rules))
                work += run.work

    def _assumptions(self) -> tuple[Assumption, ...]:
        made, rules = set(self._findings.assumptions), self._rules
        if rules.early_nanos == float("inf"):
            made.discard(Assumption.LATE_TIMEOUTS)
        if rules.spurious_wakeups and Assumption.NO_SPURIOUS_WAKEUPS in made:
            made ^= {Assumption.NO_SPURIOUS_WAKEUPS, Assumption.ONE_SPURIOUS_WAKEUP}
        return tuple(each for each in Assumption if each in made)
