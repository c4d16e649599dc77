"""Build one peer's adapter in a folder of its own, so that a missing package stops no other."""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
# The JSON-P provider that titanium-jcs's README names. It also reads the protocol.
JSON_P = "org.glassfish:jakarta.json:2.0.1"


class Unavailable(Exception):
    """The package, or the toolchain that it needs, cannot be had."""


class Built(NamedTuple):
    target: list[str]  # as `check` and `fuzz` take it
    toolchain: str  # its version


def load_peers():
    peers = tomllib.loads((HERE / "peers.toml").read_text(encoding="utf-8"))["peer"]
    return [{"name": peer["package"], "library": peer["package"]} | peer for peer in peers]


def build(peer, folder):
    source = HERE / peer["language"].lower()
    if source.is_dir():
        shutil.copytree(source, folder, dirs_exist_ok=True)
    return BUILDERS[peer["language"]](peer, folder)


def run(folder, *command):
    tool = Path(command[0]).name
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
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
    "Shell": shell,
}
