import doctest

from tests.shared import ROOT


def test_the_example_runs():
    failed, tried = doctest.testfile(str(ROOT / "docs/mail.md"), module_relative=False)
    assert tried and not failed
