"""A suite's results as JUnit XML, which CI services show as tests."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from kanbansim.errors import BadInput, printable
from kanbansim.stats.table import Row
from kanbansim.storage.store import write_file

_ELEMENTS = {"failed": "failure", "inconclusive": "skipped"}


def check_junit_path(path: Path) -> None:
    if not path.parent.is_dir():
        raise BadInput(f"{path.parent}: no such folder")
    if path.exists() and not (path.is_file() and _is_empty_or_a_report(path)):
        raise BadInput(f"{path}: already exists, and is not a JUnit report")


def _is_empty_or_a_report(path: Path) -> bool:
    with path.open("rb") as file:
        beginning = file.read(1000)
    return not beginning or b"<testsuite" in beginning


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
    write_file(path, ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def _totals(name: str, checks: Sequence[Row]) -> dict[str, str]:
    failures = sum(check["verdict"] == "failed" for check in checks)
    return {"name": printable(name), "tests": str(len(checks)), "failures": str(failures), "errors": "0"}
