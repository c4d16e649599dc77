"""A page as JUnit XML: a test suite for each group of cases."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from samebytes.reports.page import Page
from samebytes.system.printable import visible

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def as_junit(page: Page) -> str:
    # Nothing is timed, but some readers show NaN without a time.
    root = Element("testsuites", name=visible(f"samebytes: {page.subject}"), time="0")
    groups = defaultdict(list)
    for case in page.cases:
        groups[visible(case.group)].append(case)
    for group, cases in groups.items():
        suite = SubElement(root, "testsuite", name=group, time="0")
        for case in cases:
            test = SubElement(suite, "testcase", classname=group, name=visible(case.name), time="0")
            if case.status != "pass":
                outcome = SubElement(test, case.status, message=visible(case.message))
                outcome.text = "\n".join(map(visible, case.lines))
    for element in (root, *root):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(list(element.iter(tag)))))
    del root.attrib["skipped"]  # Jenkins's junit-10.xsd allows it only on a suite
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
