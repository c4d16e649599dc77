import json
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from support import blocks, check, failures, need, run, unruly

from samebytes.suite.schemas import schema_violation
from samebytes.targets.target import Reply
from samebytes.validator.report.excerpts import shown_outputs

SOME = [
    "--only",
    "numbers/whole-float",
    "--only",
    "structure",
    "--only",
    "chain",
    "--only",
    "parsing",
]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    targets = {"good": ["--reference"], "recipe": unruly("recipe"), "hostile": unruly("hostile")}
    for name, target in targets.items():
        files = [f"--report={folder}/{name}.{suffix}" for suffix in ("json", "xml", "md", "html")]
        text = run("check", *SOME, "--verbose", *files, *target).stdout
        (folder / f"{name}.txt").write_bytes(text.encode())
    return folder


def read(path):
    return path.read_bytes().decode()


@pytest.mark.parametrize("name", ["good", "recipe", "hostile"])
def test_json_fits_its_schema(reports, name):
    assert schema_violation(json.loads(read(reports / f"{name}.json")), "report") is None


def test_junit_fails_what_the_exit_status_fails(reports):
    report = json.loads(read(reports / "recipe.json"))
    root = ElementTree.parse(reports / "recipe.xml").getroot()
    failed = [case.get("name") for case in root.iterfind(".//testcase[failure]")]
    musts = [f"{f['id']} fingerprint" for f in failures(report) if f["level"] == "must"]
    assert failed == musts != []
    assert int(root.get("tests")) == len(report["results"])
    assert (
        sum(int(suite.get("skipped")) for suite in root) == len(failures(report)) - len(musts) > 0
    )
    assert set(root.attrib) == {"name", "time", "tests", "failures", "errors"}  # junit-10.xsd
    assert all(float(element.get("time")) >= 0 for element in (*root, *root.iter("testcase")))


def test_an_adapters_text_stays_text(reports):
    for suffix in ("txt", "xml", "md", "html"):
        assert read(reports / f"hostile.{suffix}").replace("\n", "").isprintable()
    assert "<U+001B>[2J" in read(reports / "hostile.txt")
    assert not list(ElementTree.parse(reports / "hostile.xml").iter("script"))
    assert "<script" not in read(reports / "hostile.html")
    markdown = read(reports / "hostile.md")
    markdown += run("matrix", "--format", "markdown", reports / "hostile.json").stdout
    prose = "\n".join(line for line in markdown.splitlines() if not line.startswith("    "))
    assert "alert(1)" in prose
    assert not any(markup in prose for markup in ("<", "[x](", "\n# [", ";|"))


def test_the_html_matrix_is_one_safe_file_whose_cells_open(reports):
    tags, attributes = set(), []

    class Page(HTMLParser):
        def handle_starttag(self, tag, found):
            tags.add(tag)
            attributes.extend(found)

    run("matrix", *reports.glob("*.json"), "--output", reports / "matrix.html")
    html = read(reports / "matrix.html")
    Page().feed(html)
    links = {value for name, value in attributes if name in ("href", "src")}
    assert not tags & {"script", "link", "img"}
    assert links == {f"#{value}" for name, value in attributes if name == "id"}
    assert "FAIL numbers/whole-float (fingerprint, must)" in html


def test_the_matrix_counts_vectors(reports):
    rows = json.loads(
        run("matrix", "--json", reports / "good.json", reports / "recipe.json").stdout
    )
    numbers = [row["groups"]["numbers"] for row in rows["rows"]]
    assert [(cell["passed"], cell["total"]) for cell in numbers] == [(1, 1), (0, 1)]
    failed = failures(json.loads(read(reports / "recipe.json")))
    blamed = {result["id"] for result in failed if "keeps-point-zero" in result["faults"]}
    assert f"keeps-point-zero ({len(blamed)})" in run("matrix", reports / "recipe.json").stdout


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_the_matrix_reads_a_minimal_report_from_another_tool(reports, form):
    result = {"id": "a/b", "op": "chain", "level": "must", "verdict": "crash", "faults": ["new"]}
    report = {"format": 1, "suite": {"version": "1.7.0", "digest": None}, "ops": ["chain"]}
    report |= {"implementation": {"name": "\x1b"}, "skipped": 0, "conforms": False}
    text = json.dumps(report | {"results": [result]})
    done = run("matrix", "--format", form, "-", reports / "good.json", stdin=text)
    assert all(words in done.stdout for words in ("0/1", "U+001B", "different suites"))


def test_the_matrix_tells_a_failed_should_from_a_failed_must(reports):
    grid = run("matrix", "--format", "markdown", reports / "recipe.json").stdout.splitlines()
    cells = dict(zip(grid[2].split(" | "), grid[4].split(" | "), strict=True))
    assert (cells["numbers"], cells["parsing"].split()[1]) == ("0/1 FAIL", "(should)")
    html = run("matrix", "--format", "html", reports / "recipe.json").stdout
    assert html.count('class="fail should"') == 1 <= html.count('class="fail"')


def test_the_matrix_overwrites_itself_but_no_report(reports, tmp_path):
    kept = tmp_path / "kept.json"
    kept.write_bytes((reports / "good.json").read_bytes())
    for given in (kept, reports / "recipe.json"):
        assert run("matrix", "--output", kept, given).returncode == 2
    assert read(kept) == read(reports / "good.json")
    for _ in range(2):
        assert run("matrix", "--output", tmp_path / "matrix.json", kept).returncode == 0


def test_the_matrix_refuses_other_files(reports):
    done = run("matrix", "-", stdin='{"format": 1}')
    assert done.returncode == 2
    assert "not a JSON report" in done.stderr


@pytest.mark.parametrize(
    ("right", "wrong", "byte", "expected", "got"),
    [
        (b'"\xc3\xa9"', b'"\xc3\xa8"', 2, '\xe9"', '\xe8"'),
        (b'"a"', b'"a\xe2\x80\x8b"', 2, '"', '<U+200B>"'),
        (b'"\xc3\xa9"', b'"\xe9"', 1, '\xe9"', '<0xE9>"'),
        (b"{}", b"{}\n", 2, "", "<U+000A>"),
        (b"1" * 5000 + b"2", b"1" * 5000 + b"3", 5000, "2", "3"),
    ],
    ids=range(5),
)
def test_the_first_differing_byte_is_marked(right, wrong, byte, expected, got):
    shown = shown_outputs(right, Reply(wrong), ())
    column = shown["first_difference"]["column"]
    assert shown["first_difference"]["byte"] == byte
    assert (shown["expected"][column:], shown["got"][column:]) == (expected, got)
    assert column < 50


def test_written_known_failures_pass_the_next_run_and_show_as_known(tmp_path):
    known, page = tmp_path / "known.txt", tmp_path / "report.html"
    target = ["--only", "numbers/whole-float", "--only", "structure", *unruly("recipe")]
    assert check("--write-known-failures", known, *target)[0] == 1
    assert "numbers/whole-float fingerprint  # keeps-point-zero\n" in read(known)
    assert check("--known-failures", known, "--report", page, *target)[0] == 0
    assert "<h2>Failures</h2>" not in read(page)
    assert "Fix in Python" in read(page).partition("<h2>Known causes</h2>")[2]


def test_known_failures_are_not_written_over_an_input_or_from_half_a_run(tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("# ours")
    for arguments in (["--known-failures", known, "--reference"], unruly("crash", "-")):
        assert run("check", "--write-known-failures", known, *arguments).returncode == 2
    assert read(known) == "# ours"


def test_the_matrix_tells_apart_reports_with_one_name(reports, tmp_path):
    for name in ("a.json", "b.json"):
        (tmp_path / name).write_bytes((reports / "good.json").read_bytes())
    done = run("matrix", "--json", "a.json", "b.json", cwd=tmp_path)
    names = [row["name"].partition(" (")[2] for row in json.loads(done.stdout)["rows"]]
    assert names == ["a.json)", "b.json)"]


def test_the_manuals_recipes_read_a_written_file(tmp_path):
    """Each runs one vector, on a hash function that is wrong."""
    run("vendor", tmp_path / "testdata" / "samebytes")
    known = tmp_path / "known-failures.txt"
    check("--only", "numbers/whole-float", "--write-known-failures", known, *unruly("recipe"))
    [recipe] = blocks("docs/reference/reports.md", "python")
    (tmp_path / "test_it.py").write_text(f"{recipe}\nfingerprint_json = lambda text: 'wrong'\n")
    pytest_run = [
        sys.executable,
        "-m",
        "pytest",
        "test_it.py::test_fingerprint[numbers/whole-float]",
    ]
    (tmp_path / "it.mjs").write_text(blocks("docs/reference/reports.md", "js")[0])
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "llm-fingerprint.js").write_text("export const fingerprint = () => 'wrong';")
    node_run = [need("node"), "--test-name-pattern=^numbers/whole-float$", "it.mjs"]

    def statuses():
        runs = (
            subprocess.run(c, cwd=tmp_path, capture_output=True) for c in (pytest_run, node_run)
        )
        return [done.returncode for done in runs]

    assert statuses() == [0, 0]
    known.unlink()
    assert statuses() == [1, 1]
