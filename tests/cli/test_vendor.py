import hashlib
import json
import shutil
import subprocess

import pytest
from support import ROOT, check, need, run


@pytest.fixture
def copy(tmp_path):
    assert run("vendor", tmp_path / "copy").returncode == 0
    return tmp_path / "copy"


def state(folder):
    done = run("vendor", "--check", "--json", folder)
    return done.returncode, json.loads(done.stdout)["status"]


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_bytes())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_a_fresh_copy_is_current_and_gives_the_same_claim(copy):
    assert state(copy) == (0, "current")
    _, theirs = check("--reference", "--op", "chain", "--vectors", copy)
    assert theirs == check("--reference", "--op", "chain")[1]
    assert theirs["conforms"]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda data: data.replace(b"U+1F98A", b"A fox"), "has been edited"),
        (lambda data: data.replace(b"\n", b"\r\n"), "CRLF"),
        (lambda data: b"\xef\xbb\xbf" + data, "has been edited"),
    ],
)
def test_an_edited_copy_runs_without_the_claim_and_is_restored(copy, edit, words):
    path = copy / "key-order.json"
    path.write_bytes(edit(path.read_bytes()))
    assert state(copy) == (1, "edited")
    status, report = check("--reference", "--op", "chain", "--vectors", copy)
    assert (status, report["conforms"]) == (0, False)
    assert words in report["suite"]["unverified"]
    assert run("vendor", copy).returncode == 0
    assert state(copy) == (0, "current")


@pytest.mark.parametrize("name", ["numbers.json", "outline.json", "schemas/vectors.schema.json"])
def test_an_edit_is_found_and_outlives_the_restoring(copy, name):
    edited = (copy / name).read_bytes() + b" "
    (copy / name).write_bytes(edited)
    assert state(copy) == (1, "edited")
    assert f"kept in {name}.edited" in run("vendor", copy).stdout
    assert (copy / f"{name}.edited").read_bytes() == edited

    (copy / name).write_bytes(edited + b" ")
    assert run("vendor", copy).returncode == 2
    assert (copy / name).read_bytes() == edited + b" "
    assert (copy / f"{name}.edited").read_bytes() == edited


@pytest.mark.parametrize("release", sorted(ROOT.glob("tests/released/*")), ids=lambda p: p.name)
def test_a_released_copy_is_known_by_its_digest(release, tmp_path):
    intact, cut = (shutil.copytree(release / "vectors", tmp_path / name) for name in "ab")
    assert run("vendor", intact).returncode == 0
    assert not list(intact.rglob("*.edited"))

    edit_manifest(cut, lambda manifest: manifest["files"].pop("numbers.json"))
    assert state(cut) == (1, "edited")
    assert not check("--reference", "--op", "chain", "--vectors", cut)[1]["conforms"]


def test_git_treats_other_files_in_the_folder_as_before(copy):
    subprocess.run([need("git"), "init"], cwd=copy, check=True, capture_output=True)
    ask = [need("git"), "check-attr", "text", "mine.json", "src/numbers.json", "numbers.json"]
    answers = subprocess.check_output(ask, cwd=copy, text=True).splitlines()
    assert [line.split()[-1] for line in answers] == ["unspecified", "unspecified", "unset"]


def test_an_edit_is_not_hidden_by_editing_the_manifest_too(copy):
    edit_manifest(copy, lambda manifest: manifest["files"].pop("numbers.json"))
    assert state(copy) == (1, "edited")
    _, report = check("--reference", "--op", "chain", "--vectors", copy)
    assert not report["conforms"]


def test_an_outdated_copy_is_told_apart_and_updated(copy):
    older = (copy / "numbers.json").read_bytes() + b"\n"
    (copy / "numbers.json").write_bytes(older)
    digests = {"numbers.json": hashlib.sha256(older).hexdigest()}
    edit_manifest(copy, lambda m: m.update(version="0.9.0", files=m["files"] | digests))
    assert state(copy) == (1, "outdated")
    assert run("vendor", copy).returncode == 0
    assert state(copy) == (0, "current")


def test_a_newer_copy_is_not_downgraded(copy):
    edit_manifest(copy, lambda manifest: manifest.update(version="1.100.0"))
    assert state(copy) == (1, "newer")
    assert run("vendor", copy).returncode == 2


@pytest.mark.parametrize("name", ["manifest.json", "numbers.json", ".gitattributes"])
def test_another_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("{}")
    done = run("vendor", tmp_path)
    assert done.returncode == 2
    assert name in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "{}")]


def test_a_withdrawn_id_may_stay_among_known_failures(copy, tmp_path):
    edit_manifest(copy, lambda manifest: manifest.update(withdrawn=["numbers/wrong"]))
    (tmp_path / "known").write_text("numbers/wrong")
    target = ["--reference", "--op", "chain", "--known-failures", tmp_path / "known"]
    assert check(*target, "--vectors", copy)[0] == 0


def test_git_keeps_the_bytes_under_autocrlf(copy, tmp_path):
    git = [need("git"), "-c", "core.autocrlf=true", "-c", "user.name=t", "-c", "user.email=t@t"]
    for step in (["init"], ["add", "."], ["commit", "-m", "t"], ["clone", ".", "../clone"]):
        subprocess.run([*git, *step], cwd=copy, check=True, capture_output=True)
    assert state(tmp_path / "clone") == (0, "current")


@pytest.mark.parametrize(
    ("vector", "message"),
    [
        ({"input": {"json": 1}}, "is not of type 'string'"),
        ({"input": {"json_base64": "e30"}}, "does not match"),
        ({"expect": {"canonical": "{}"}}, "/vectors/0/expect"),
    ],
)
def test_a_malformed_vector_is_placed(copy, vector, message):
    group = json.loads((copy / "numbers.json").read_bytes())
    group["vectors"][0] |= vector
    (copy / "numbers.json").write_text(json.dumps(group))
    done = run("check", "--reference", "--vectors", copy)
    assert done.returncode == 2
    assert message in done.stderr
