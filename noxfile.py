"""Every task that a developer runs. `nox` alone runs the checks, and `nox -l` lists the rest."""

import os
import shutil
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import nox

ROOT = Path(__file__).resolve().parent
# The tests start thousands of processes, and each would compile its imports again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.parallel = 2

PROJECT = nox.project.load_toml(ROOT / "pyproject.toml")
PYTEST = ("pytest", "--numprocesses", "auto", "--dist", "worksteal")
LEANING_ON_DEPENDENCIES = (
    "reference/test_fast_memory.py",
    "reference/test_fast_path.py",
    "reference/test_fast_text.py",
    "suite/test_output_schemas.py",
    "test_public_surface.py",
    "recording/test_gateway.py",
    "logs/test_log_forms.py",
    "providers/test_providers.py",
    "recording/test_private_names.py",
    "recording/test_recorder.py",
    "recording/test_schema_values.py",
    "validator/test_http.py::test_one_bad_response_costs_one_vector",
    "validator/test_reports.py",
)
STARTERS = {path.stem: path for path in sorted(ROOT.glob("src/samebytes/starters/*.toml"))}


def group(name: str) -> tuple[str, ...]:
    return nox.project.dependency_groups(PROJECT, name)


def need(session: nox.Session, *programs: str) -> None:
    """Skip the session without these programs, or fail it when CI is set."""
    if missing := [program for program in programs if not shutil.which(program)]:
        (session.error if os.environ.get("CI") else session.skip)(f"needs {', '.join(missing)}")


@nox.session(allow_parallel=True)
def lint(session: nox.Session) -> None:
    """ruff on all Python, and the direction of imports."""
    session.install(*group("lint"))
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("lint-imports", "--no-cache", env={"PYTHONPATH": "src"})


@nox.session(allow_parallel=True)
def types(session: nox.Session) -> None:
    """mypy --strict, on the source."""
    session.install(*group("types"), "-e", ".")
    session.run("mypy")


@nox.session
def tests(session: nox.Session) -> None:
    """pytest. Arguments after -- go to it."""
    session.install(*group("test"), "-e", ".")
    session.run(*PYTEST, "--ignore", "tests/recipes", *session.posargs)


@nox.session(allow_parallel=True)
def recipes(session: nox.Session) -> None:
    """The manual's recipes for other people's frameworks, and the SDKs that only they need."""
    session.install(*group("recipes"), "-e", ".")
    session.run(*PYTEST, "tests/recipes")


@nox.session(allow_parallel=True)
def oldest(session: nox.Session) -> None:
    """The tests that lean on a dependency, with each at its lower bound."""
    ranges = PROJECT["project"]["dependencies"]
    floors = [bounds.partition(",")[0].replace(">=", "==") for bounds in ranges]
    session.install(*floors, *group("pytest"), "-e", ".")
    session.run(*PYTEST, *(f"tests/{path}" for path in LEANING_ON_DEPENDENCIES))


@nox.session(allow_parallel=True)
def wheel(session: nox.Session) -> None:
    """Install the built wheel, and then a git URL, and use each away from the checkout."""
    with TemporaryDirectory() as folder, session.chdir(folder):
        session.install("pip")
        session.run("pip", "wheel", "--quiet", "--no-deps", str(ROOT))
        session.install(*group("pinned"), *map(str, Path().glob("*.whl")))
        session.run("samebytes", "check", "--strict", "--reference", "--report", "report.json")
        session.run("samebytes", "matrix", "report.json", "--output", "matrix.html")
        session.run("samebytes", "vendor", "vectors")
        session.run("samebytes", "check", "--reference", "--op", "chain", "--vectors", "vectors")
        if not (ROOT / ".git").exists():
            session.skip("the git URL needs a clone")
        need(session, "git")
        session.install("--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
        session.run("samebytes", "check", "--strict", "--reference")


@nox.session(allow_parallel=True)
@nox.parametrize("language", list(STARTERS), ids=list(STARTERS))
def starter(session: nox.Session, language: str) -> None:
    """From `init` in an empty folder: build, lint, test, check, fuzz, and audit its hook."""
    steps = tomllib.loads(STARTERS[language].read_text(encoding="utf-8"))
    need(session, *steps["needs"], *steps["lint_needs"])
    session.install(*group("pinned"), ".")
    with TemporaryDirectory() as folder, session.chdir(folder):
        session.run("samebytes", "init", language, ".")
        for command in (*steps["build"], *steps["lint"], *steps["test"]):
            session.run(*command, external=True)
        adapter = ["--", *steps["adapter"]]
        session.run("samebytes", "check", "--strict", *adapter)
        session.run("samebytes", "fuzz", "--seed", "1", "--count", "1000", *adapter)
        session.run("samebytes", "fuzz", "--seed", "1", "--numbers", "50000", *adapter)
        for command in steps.get("audit_build", ()):
            session.run(*command, external=True)
        if "audit" in steps:
            session.run("samebytes", "audit", "--", *steps["audit"])


@nox.session(default=False)
def vectors(session: nox.Session) -> None:
    """Fill in new vectors; refresh the manifest, and the pages drawn from vectors and faults."""
    session.install(*group("recipes"), "-e", ".")
    for tool in ("fill_pairs", "fill_vectors", "faults_page", "readme_counts"):
        session.run("python", f"tests/tools/{tool}.py")


@nox.session(default=False)
def peers(session: nox.Session) -> None:
    """Check other people's libraries, and write docs/scoreboard.md."""
    session.install(*group("bench"), ".")
    session.run("python", "tests/tools/peers/scoreboard.py", *session.posargs)


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Measure what docs/performance.md reports. Name scripts after -- to run only those."""
    session.install(*group("bench"), ".")
    scripts = ("fingerprints", "scaling", "validator", "traffic", "recording", "hooks")
    for name in session.posargs or scripts:
        session.run("python", f"tests/benchmarks/{name}.py")


@nox.session(default=False)
def real_cache(session: nox.Session) -> None:
    """Hold `cache` to a real llama.cpp server, which conda-forge has as `llama.cpp`."""
    need(session, "llama-server")
    session.install("gguf==0.19.0", "huggingface-hub==2.8.0", ".")
    session.run("python", "tests/tools/real_cache/measure.py")


@nox.session(default=False)
def agents(session: nox.Session) -> None:
    """Typed agents on other people's frameworks and SDKs, through the pull-request gate."""
    need(session, "npm", "go")
    session.install(*group("agents"), "-e", ".")
    session.run(*PYTEST, "tests/agents/gate.py", *session.posargs)


@nox.session(default=False)
def real_keys(session: nox.Session) -> None:
    """Run `keys` on real packages, and write their table in docs/reference/keys.md."""
    need(session, "node", "npm")
    session.install(*group("pinned"), ".")
    session.run("python", "tests/tools/real_keys/table.py")


@nox.session(default=False)
def evidence(session: nox.Session) -> None:
    """Run the kit on the blind sets of docs/evidence.md. Name sets after -- to run only those."""
    need(session, "node")
    session.install(*group("test"), ".")
    session.run("python", "tests/evidence/measure.py", *session.posargs)
