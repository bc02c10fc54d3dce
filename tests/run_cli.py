#!/usr/bin/env python3
"""Runs tests/cli/test_*.py on the binary that QSO names. Arguments select tests by name."""

import os
import sys
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent


def main() -> int:
    os.environ["QSO"] = str(Path(os.environ.get("QSO", TESTS.parent / "build/bin/qso")).resolve())
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{text}*" for text in sys.argv[1:]] or None
    result = unittest.TestResult()
    loader.discover(str(TESTS / "cli")).run(result)

    faults = result.failures + result.errors
    for test, trace in faults:
        print(f"FAIL {test}\n{trace}")
    for test, reason in result.skipped:
        print(f"SKIP {test}: {reason}")
    # A test counts once, however many of its subtests fail.
    failed = len({getattr(test, "test_case", test).id() for test, _ in faults})
    passed = max(result.testsRun - failed - len(result.skipped), 0)
    print(f"{passed} passed, {failed} failed, {len(result.skipped)} skipped")
    return 0 if passed and result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
