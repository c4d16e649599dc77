"""The tests that a starter brings with it, as its users go on running them."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import tarfile
import tomllib

import pytest
from starters.projects import QUICK_BUILDS, STARTERS, init, steps_of, succeed
from support import ROOT, need, run

from samebytes.starters import LANGUAGES

RELEASES = {"1.0.0": "f7a6f7f", "1.1.0": "d926c95"}
FIRST_IN_1_1 = ("csharp", "php")
# These runs are short, so optimising costs more than it saves.
UNOPTIMISED = {
    "CARGO_PROFILE_DEV_DEBUG": "false",
    "CARGO_PROFILE_DEV_OPT_LEVEL": "0",
    "DOTNET_TieredPGO": "0",
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


def pass_own_tests(language, steps, folder, crates):
    for command in (*QUICK_BUILDS.get(language, ()), *steps["test"]):
        succeed(command, folder, CARGO_TARGET_DIR=str(crates), **UNOPTIMISED)


def released_starter(commit, language, folder):
    """Writes the starter as that commit had it, and gives its commands."""
    archive = subprocess.run(
        [need("git"), "archive", f"{commit}:{STARTERS}"], cwd=ROOT, capture_output=True
    )
    if archive.returncode != 0:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs a clone with its history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return tomllib.loads((folder / f"{language}.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_released_starter_passes_after_vendoring_again(language, tmp_path):
    steps_of(language)
    for release, commit in RELEASES.items():
        if release == "1.0.0" and language in FIRST_IN_1_1:
            continue
        steps = released_starter(commit, language, tmp_path / release)
        folder = tmp_path / release / language
        shutil.copytree(ROOT / "tests/released" / release / "vectors", folder / "vectors")
        assert run("vendor", folder / "vectors").returncode == 0
        assert (folder / "vectors/outline.json").exists()
        pass_own_tests(language, steps, folder, crates=tmp_path / "crates")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_known_failure_does_not_fail_them(language, tmp_path):
    steps = init(language, tmp_path)
    failing = spoil_a_vector(tmp_path / "vectors")
    listed = f"\ufeff# As an editor on Windows saves it\r\n\r\n{failing} fingerprint  # why\r\n"
    (tmp_path / "known-failures.txt").write_bytes(listed.encode())
    pass_own_tests(language, steps, tmp_path, crates=tmp_path / "target")


def spoil_a_vector(folder, name="key-order.json"):
    """Makes one expect a fingerprint that no implementation gives."""
    group, manifest = (json.loads((folder / each).read_bytes()) for each in (name, "manifest.json"))
    vector = group["vectors"][0]
    vector["expect"]["fingerprint"] = "sha256:" + "0" * 64
    (folder / name).write_text(json.dumps(group))
    manifest["files"][name] = hashlib.sha256((folder / name).read_bytes()).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return vector["id"]
