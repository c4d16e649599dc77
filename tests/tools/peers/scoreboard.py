"""Run `samebytes check` on other people's libraries, and write the tables of docs/scoreboard.md."""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from builds import HERE, Unavailable, build, load_peers
from tables import Score, explained, sections

PAGE = HERE.parents[2] / "docs" / "scoreboard.md"
START = "<!-- Written by tests/tools/peers/scoreboard.py, from here -->"
END = "<!-- to here. -->"

SAMEBYTES = (sys.executable, "-m", "samebytes")


def samebytes(*arguments):
    done = subprocess.run([*SAMEBYTES, *arguments], stdout=subprocess.PIPE)
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"samebytes {shlex.join(map(str, arguments))} failed")
    return json.loads(done.stdout)


def checked(peer, folder):
    """Its report, under the package's name."""
    built = build(peer, folder)
    print(f"samebytes check {shlex.join(built.target)}", file=sys.stderr)
    with built.server:
        report = samebytes("check", "--json", *built.target)
    version = peer.get("version", built.toolchain)
    report["implementation"] = {"name": peer["name"], "version": version}
    return report


def measure(work):
    ran, missing = {}, {}
    for peer in load_peers():
        folder = work / peer["library"]
        folder.mkdir(parents=True, exist_ok=True)
        try:
            report = checked(peer, folder)
        except Unavailable as why:
            missing[f"{peer['name']} {peer.get('version', '')}".strip()] = str(why)
            continue
        path = folder / "report.json"
        path.write_text(json.dumps(report), encoding="utf-8")
        ran[path] = peer, report["faults"]
    rows = samebytes("matrix", "--json", *ran)["rows"]
    scores = [Score(p, row, faults) for (p, faults), row in zip(ran.values(), rows, strict=True)]
    return scores, missing


def check_insika(checkout):
    """Prints the report, and stops unless the checkout conforms."""
    if checkout is None:
        print("Not run: insika, because --insika names no checkout.")
        return
    if not (checkout / "lib/insika/prefix_fingerprint.rb").is_file():
        sys.exit(f"{checkout} has no lib/insika/prefix_fingerprint.rb")
    adapter = ["ruby", HERE / "ruby/insika.rb", checkout]
    if subprocess.run([*SAMEBYTES, "check", "--", *adapter]).returncode:
        sys.exit(f"{checkout} does not conform; the spec claims the bytes of insika 0.3.0 alone")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build here, to fuzz afterwards")
    parser.add_argument("--insika", type=Path, metavar="DIR", help="check this checkout of insika")
    options = parser.parse_args()
    check_insika(options.insika)
    before, rest = PAGE.read_text(encoding="utf-8").split(START)
    _, after = rest.split(END)
    with tempfile.TemporaryDirectory() as temporary:
        scores, missing = measure((options.keep or Path(temporary)).resolve())
    page = f"{before}{START}\n\n{sections(scores, missing)}\n\n{END}{after}"
    PAGE.write_bytes(page.encode())
    for title, why in missing.items():
        print(f"Not run: {title}, because {why}.")
    print(explained(scores))


if __name__ == "__main__":
    main()
