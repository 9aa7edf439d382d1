"""Run cases on HotSpot and on the model, and print a line for each that differs."""

from __future__ import annotations

import argparse
import sys
import traceback
from contextlib import closing
from pathlib import Path

from jvmlab.jdk.locate import Jdk, find_jdk
from tests.conformance.building import BrokenCase
from tests.conformance.case import Case, find
from tests.conformance.judge import Judge

WIDTH = 240


def select(words: list[str]) -> list[Case]:
    cases: list[Case] = []
    for word in words or [""]:
        named = list(find(Path(word).resolve())) if word else []
        cases += named or [case for case in find() if word in case.name]
    return cases


def fault(judge: Judge, case: Case, options: argparse.Namespace) -> tuple[str, str] | None:
    """What is wrong with the case, if anything: in short, and in full."""
    try:
        if options.hotspot_only:
            expected = judge.prepare(case).expected
            ending = expected.output[-1]
            return None if ending == "exit 0" else (ending, expected.stderr)
        verdict = judge.check(case, options.windows and Jdk.at(options.windows))
    except BrokenCase as error:
        return f"broken case: {error}", str(error)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(frame.filename).name}:{frame.lineno}"
        return f"Python {error!r} at {where}", traceback.format_exc(limit=-12)
    for aspect, difference in verdict.differences.items():
        return f"{aspect}: {difference}", str(verdict)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.conformance", description=__doc__)
    parser.add_argument(
        "cases", nargs="*", help="part of a topic/name, a case, or a folder of them"
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="add stderr or the traceback")
    parser.add_argument("--java-home", type=Path, help="the JDK; by default, the one jvmlab finds")
    parser.add_argument("--runtime", type=Jdk.at, metavar="HOME", help="runs what the JDK compiles")
    parser.add_argument("--windows", type=Path, metavar="HOME", help="the model's class library")
    parser.add_argument(
        "--hotspot-only", action="store_true", help="only see that they exit with 0 on HotSpot"
    )
    options = parser.parse_args()
    sys.stdout.reconfigure(errors="backslashreplace")
    jdk = Jdk.at(options.java_home) if options.java_home else find_jdk()
    cases = [case for case in select(options.cases) if case.oldest_jdk <= jdk.feature]
    if not cases:
        parser.error("no case matches")
    passed = 0
    with closing(Judge(jdk, options.runtime)) as judge:
        for case in cases:
            if found := fault(judge, case, options):
                short, full = found
                text = f"\n{full}\n" if options.verbose else " ".join(short.split("\n"))[:WIDTH]
                print(f"{case.name}: {text}", flush=True)
            else:
                passed += 1
    print(f"{passed}/{len(cases)} pass on JDK {judge.jdk.version}")
    return 0 if passed == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
