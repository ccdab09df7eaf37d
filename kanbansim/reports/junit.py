"""A suite's results as JUnit XML, which CI services show as tests."""

from pathlib import Path
from xml.etree import ElementTree

from kanbansim.errors import BadInput, printable
from kanbansim.stats.table import Row
from kanbansim.storage.store import write_file

_ELEMENTS = {"failed": "failure", "inconclusive": "skipped"}


def check_junit_path(path: Path) -> None:
    if not path.parent.is_dir():
        raise BadInput(f"{path.parent}: no such folder")
    if path.is_dir() or (path.exists() and path.stat().st_size and b"<testsuite" not in path.read_bytes()[:1000]):
        raise BadInput(f"{path}: already exists, and is not a JUnit report")


def write_junit(path: Path, suite: str, checks: list[Row]) -> None:
    root = ElementTree.Element("testsuites", _totals(suite, checks))
    for case in dict.fromkeys(check["case"] for check in checks):
        own = [check for check in checks if check["case"] == case]
        parent = ElementTree.SubElement(root, "testsuite", _totals(case, own))
        for check in own:
            test = ElementTree.SubElement(
                parent, "testcase", classname=printable(case), name=printable(f"{check['metric']}: {check['must']}")
            )
            if check["verdict"] in _ELEMENTS:
                ElementTree.SubElement(test, _ELEMENTS[check["verdict"]], message=printable(check["message"]))
    ElementTree.indent(root)
    write_file(path, ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def _totals(name: str, checks: list[Row]) -> dict[str, str]:
    verdicts = [check["verdict"] for check in checks]
    counts = {
        "tests": len(checks),
        "failures": verdicts.count("failed"),
        "skipped": verdicts.count("inconclusive"),
        "errors": 0,
    }
    return {"name": printable(name)} | {key: str(count) for key, count in counts.items()}
