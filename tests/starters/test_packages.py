"""Three starters are packages. Each is packed, installed in an empty project, and used there."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from starters.projects import init, succeed
from support import ROOT

import samebytes

SERVICES = Path(__file__).parent / "services"
VERSION = json.loads((ROOT / "vectors/manifest.json").read_bytes())["version"]
KEY = "a key, é"
# Members out of order, whole numbers as names, and numbers that each language spells its own way.
BODY = """{"model": "m", "temperature": 1.0, "seed": 9007199254740993, "top_p": 1e-7,
  "tools": [{"name": "t", "input_schema": {"z": 1, "10": 2, "9": {"<b>": 3, "a": 4}}}],
  "messages": [{"role": "user",
    "content": [{"type": "text", "text": "Grüß <dich> \\ud83e\\udd8a"}]}]}"""


def install_tarball(starter, project):
    tarball = succeed(["npm", "pack", "--silent"], starter).strip()
    assert tarball == f"llm-fingerprint-{VERSION}.tgz"
    (project / "package.json").write_text("{}")
    succeed(["npm", "install", "--no-audit", "--no-fund", starter / tarball], project)
    assert (project / "node_modules/llm-fingerprint/llm-record.d.ts").exists()
    shutil.copy(SERVICES / "installed.mjs", project)
    return ["node", "installed.mjs"], {}


def install_module(starter, project):
    """Through a module proxy in a folder, into a module cache of its own."""
    assert f'const Version = "{VERSION}"' in (starter / "llmfingerprint/canonical.go").read_text()
    module, proxy = f"example.com/starter@v{VERSION}", starter.parent / "proxy"
    stem = f"{proxy}/example.com/starter/@v/v{VERSION}"
    Path(stem).parent.mkdir(parents=True)
    Path(f"{stem}.info").write_text(json.dumps({"Version": f"v{VERSION}"}))
    shutil.copy(starter / "go.mod", f"{stem}.mod")
    with zipfile.ZipFile(f"{stem}.zip", "w") as packed:
        for path in (starter / "go.mod", *starter.glob("llmfingerprint/*")):
            packed.write(path, f"{module}/{path.relative_to(starter).as_posix()}")
    succeed(["go", "mod", "download"], starter)
    downloaded = Path(succeed(["go", "env", "GOMODCACHE"], starter).strip(), "cache/download")
    variables = {
        "GOPROXY": f"{proxy.as_uri()},{downloaded.as_uri()}",
        "GOSUMDB": "off",
        "GOMODCACHE": str(starter.parent / "modules"),
        "GOFLAGS": "-modcacherw",
    }
    shutil.copy(SERVICES / "installed.go", project)
    succeed(["go", "mod", "init", "service"], project, **variables)
    succeed(["go", "get", module.replace("@", "/llmfingerprint@")], project, **variables)
    return ["go", "run", "."], variables


def install_wheel(starter, project):
    succeed([sys.executable, "-m", "venv", "empty"], project)
    python = shutil.which("python", path=project / "empty" / "bin")
    succeed([python, "-m", "pip", "wheel", "--no-deps", starter], starter)
    wheel = starter / f"llm_fingerprint-{VERSION}-py3-none-any.whl"
    succeed([python, "-m", "pip", "install", wheel], project)
    shutil.copy(SERVICES / "installed.py", project)
    return [python, "installed.py"], {}


INSTALLERS = {"javascript": install_tarball, "go": install_module, "python": install_wheel}


@pytest.mark.parametrize("language", INSTALLERS)
def test_an_installed_package_logs_the_same_outline_as_the_reference(language, tmp_path):
    starter, project = tmp_path / "starter", tmp_path / "project"
    init(language, starter)
    project.mkdir()
    command, variables = INSTALLERS[language](starter, project)
    printed = succeed([*command, BODY], project, SAMEBYTES_KEY=KEY, **variables)
    record, of_a_value = printed.splitlines()
    assert json.loads(record)["request_fp"] == samebytes.fingerprint_json(BODY)
    assert json.loads(record)["outline"] == samebytes.outline_json(BODY, KEY)
    assert of_a_value == samebytes.fingerprint({"model": "m", "n": 1})
