"""A report as JUnit XML: a test suite for each group, and a case for each vector and operation."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from samebytes.validator.reports import summary
from samebytes.validator.reports.document import Report, Result
from samebytes.validator.reports.text import failure_lines
from samebytes.validator.reports.witness_notes import witness_lines
from samebytes.validator.verdicts import PASS, WRONG_ANSWERS

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def as_junit(report: Report) -> str:
    root = Element("testsuites", name=f"samebytes: {summary.title(report)}")
    for group, results in summary.by_group(report).items():
        suite = SubElement(root, "testsuite", name=group)
        for result in results:
            name = f"{result['id']} {result['op']}"
            case = SubElement(suite, "testcase", classname=group, name=name)
            if result["verdict"] != PASS:
                message = " ".join([result["verdict"], *result["faults"]])
                outcome = SubElement(case, _tag(report, result), message=message)
                outcome.text = "\n".join([*_witness(report, result), *failure_lines(result)])
    if report["problems"]:
        suite = SubElement(root, "testsuite", name="run")
        for problem in report["problems"]:
            case = SubElement(suite, "testcase", classname="run", name=problem)
            SubElement(case, "failure", message=problem)
    for element in (root, *root):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(list(element.iter(tag)))))
    del root.attrib["skipped"]  # Jenkins's junit-10.xsd allows it only on a suite
    for element in (root, *root, *root.iter("testcase")):
        element.set("time", "0")  # some readers show NaN without one
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _witness(report: Report, result: Result) -> list[str]:
    return (
        [*witness_lines(report["witnesses"][result["witness"]]), ""] if "witness" in result else []
    )


def _tag(report: Report, result: Result) -> str:
    if not summary.counts_against(report, result):
        return "skipped"
    return "failure" if result["verdict"] in WRONG_ANSWERS else "error"
