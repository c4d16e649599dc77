"""Build one peer's adapter in a folder of its own, so that a missing package stops no other."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import tomllib
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
# The JSON-P provider that titanium-jcs's README names. It also reads the protocol.
JSON_P = "org.glassfish:jakarta.json:2.0.1"
SOURCES = {"C#": "csharp", "SQL": "python"}
QUIET = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1"}


class Unavailable(Exception):
    """The package, or the toolchain that it needs, cannot be had."""


class Built(NamedTuple):
    target: list[str]  # as `check` and `fuzz` take it
    toolchain: str  # its version
    server: AbstractContextManager = nullcontext()  # the target works inside this


def load_peers():
    peers = tomllib.loads((HERE / "peers.toml").read_text(encoding="utf-8"))["peer"]
    return [{"name": peer["package"], "library": peer["package"]} | peer for peer in peers]


def build(peer, folder):
    source = HERE / SOURCES.get(peer["language"], peer["language"].lower())
    if source.is_dir():
        shutil.copytree(source, folder, dirs_exist_ok=True)
    return BUILDERS[peer["language"]](peer, folder)


def run(folder, *command, **options):
    tool = Path(command[0]).name
    options |= {"cwd": folder, "env": os.environ | QUIET, "timeout": 600}
    try:
        done = subprocess.run(command, capture_output=True, text=True, **options)
    except FileNotFoundError:
        raise Unavailable(f"{tool} is not installed") from None
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{tool} did not finish") from None
    if done.returncode:
        # Not for the page: it holds this machine's paths.
        print(done.stdout + done.stderr, file=sys.stderr)
        raise Unavailable(f"{tool} could not fetch or build it")
    return done.stdout.strip()


def python(peer, folder):
    if "version" in peer:
        installed = [found.version for found in metadata.distributions(name=peer["package"])]
        if installed[:1] != [peer["version"]]:
            raise Unavailable("this version is not installed")
    command = [sys.executable, str(folder / "adapter.py"), peer["library"]]
    return Built(["--", *command], platform.python_version())


def javascript(peer, folder):
    run(folder, "npm", "install", "--ignore-scripts", f"{peer['package']}@{peer['version']}")
    command = ["node", str(folder / "adapter.js"), peer["library"]]
    return Built(["--", *command], run(folder, "node", "-p", "process.versions.node"))


def go(peer, folder):
    if "version" in peer:
        run(folder, "go", "get", f"{peer['package']}@{peer['version']}")
    run(folder, "go", "build", "-buildvcs=false", "-tags", peer["library"], "-o", "adapter")
    toolchain = run(folder, "go", "env", "GOVERSION").removeprefix("go")
    return Built(["--", str(folder / "adapter"), peer["name"]], toolchain)


def rust(peer, folder):
    run(folder, "cargo", "add", f"{peer['package']}@={peer['version']}", "--rename", "library")
    run(folder, "cargo", "build", "--release", "--target-dir", "target")
    command = [str(folder / "target/release/adapter"), peer["name"]]
    return Built(["--", *command], run(folder, "rustc", "--version").split()[1])


def java(peer, folder):
    home = os.environ.get("JAVA_HOME")
    javac, jvm = (str(Path(home, "bin", tool)) if home else tool for tool in ("javac", "java"))
    for jar in (f"{peer['package']}:{peer['version']}", JSON_P, *peer.get("with", ())):
        run(folder, "mvn", "-B", "dependency:copy", f"-Dartifact={jar}", "-DoutputDirectory=lib")
    path = os.pathsep.join([str(folder), str(folder / "lib" / "*")])
    run(folder, javac, "-cp", path, "Adapter.java", f"{peer['library']}.java")
    command = [jvm, "-cp", path, "Adapter", peer["library"]]
    return Built(["--", *command], run(folder, javac, "--version").split()[1])


def csharp(peer, folder):
    # The folder stands in for a package source, since nothing needs fetching.
    run(folder, "dotnet", "build", "--source", ".", "--disable-build-servers", "-o", "out")
    command = [shutil.which("dotnet"), str(folder / "out/adapter.dll")]
    return Built(["--", *command], run(folder, "dotnet", "--version"))


def php(peer, folder):
    command = ["php", "-d", "memory_limit=-1", str(folder / "adapter.php")]
    return Built(["--", *command], run(folder, "php", "-r", "echo PHP_VERSION;"))


def perl(peer, folder):
    if run(folder, "perl", "-MJSON::PP", "-e", "print $JSON::PP::VERSION") != peer["version"]:
        raise Unavailable("this version is not installed")
    command = ["perl", str(folder / "adapter.pl")]
    return Built(["--", *command], run(folder, "perl", "-e", "printf '%vd', $^V"))


def postgres(peer, folder):
    tools = Path(run(folder, "pg_config", "--bindir"))
    version = run(folder, tools / "postgres", "--version").split()[2]
    home = Path(tempfile.mkdtemp())
    psql = [str(tools / "psql"), "-XqAt", "-h", str(home), "-U", "postgres"]
    command = [sys.executable, str(folder / "adapter.py"), peer["library"], *psql]
    return Built(["--", *command], version, cluster(tools, home))


@contextmanager
def cluster(tools, home):
    """A private server that listens only on a Unix socket in `home`."""
    owner = {"user": "nobody"} if os.geteuid() == 0 else {}  # it will not run as root
    control = [tools / "pg_ctl", "-D", "data", "-l", "log"]
    try:
        if owner:
            shutil.chown(home, **owner)
        settings = ["-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync"]
        run(home, tools / "initdb", "-D", "data", *settings, **owner)
        run(home, *control, "-o", f"-h '' -k '{home}'", "start", **owner)
        try:
            yield
        finally:
            run(home, *control, "-m", "immediate", "stop", **owner)
    finally:
        shutil.rmtree(home)


def shell(peer, folder):
    command = peer["call"].split()
    version = run(folder, command[0], "--version").removeprefix(f"{command[0]}-")
    return Built(["--raw", "canonicalize", "--", *command], version)


BUILDERS = {
    "Python": python,
    "JavaScript": javascript,
    "Go": go,
    "Rust": rust,
    "Java": java,
    "C#": csharp,
    "PHP": php,
    "Perl": perl,
    "SQL": postgres,
    "Shell": shell,
}
