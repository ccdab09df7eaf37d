"""A suite's results as JUnit XML, which CI services show as tests."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from kanbansim.errors import BadInput, printable
from kanbansim.stats.table import Row
from kanbansim.storage.files import Replaceable, check_free, write_output

_ELEMENTS = {"failed": "failure", "inconclusive": "skipped"}
_REPORT = Replaceable("a JUnit report", lambda content: not content or b"<testsuite" in content[:1000])


def check_junit_path(path: Path) -> None:
    if not path.parent.is_dir():
        raise BadInput(f"{path.parent}: no such folder")
    check_free(path, _REPORT)


def write_junit(path: Path, suite: str, checks: Sequence[Row]) -> None:
    root = ElementTree.Element("testsuites", _totals(suite, checks))
    for case, group in itertools.groupby(checks, lambda check: str(check["case"])):
        own = list(group)
        # The schema counts what was skipped here, and not on the root.
        skipped = sum(check["verdict"] == "inconclusive" for check in own)
        parent = ElementTree.SubElement(root, "testsuite", _totals(case, own), skipped=str(skipped))
        for check in own:
            name = printable(f"{check['metric']}: {check['must']}")
            test = ElementTree.SubElement(parent, "testcase", classname=printable(case), name=name)
            if element := _ELEMENTS.get(str(check["verdict"])):
                ElementTree.SubElement(test, element, message=printable(str(check["message"])))
    ElementTree.indent(root)
    write_output(path, ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n", _REPORT)


def _totals(name: str, checks: Sequence[Row]) -> dict[str, str]:
    failures = sum(check["verdict"] == "failed" for check in checks)
    return {"name": printable(name), "tests": str(len(checks)), "failures": str(failures), "errors": "0"}
