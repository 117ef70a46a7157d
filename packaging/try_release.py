"""Installs the wheel and the archive for this machine, and does the main job with each.

It works in a scratch folder, with nothing on PATH but git's own folder.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from assemble import COMPLETIONS, SYSTEMS, sha256

PROGRAM = "sot.exe" if sys.platform == "win32" else "sot"
REGISTRY = """\
schema_version: "1.2"
entries:
  - id: prices
    kind: library
    boundary_type: path
    sot_location: prices/
    owner: "@shop/prices"
    description: Works out what an order costs.
    drift_strategy: interface-digest
"""


def require(holds: bool, problem: str) -> None:
    if not holds:
        sys.exit(problem)


def check_sums(release: Path) -> None:
    for line in (release / "SHA256SUMS").read_text().splitlines():
        expected, name = line.split("  ")
        require(sha256(release / name) == expected, f"{name} does not have its checksum")


def from_wheel(release: Path, scratch: Path) -> Path:
    venv.create(scratch, with_pip=True)
    programs = scratch / ("Scripts" if sys.platform == "win32" else "bin")
    install = ["-m", "pip", "install", "--quiet", "--no-index", "--find-links", str(release)]
    subprocess.run([str(programs / "python"), *install, "sot-cli"], check=True)
    return programs / PROGRAM


def from_archive(release: Path, scratch: Path) -> Path:
    here = (sys.platform, platform.machine())
    [system] = [own for own in SYSTEMS if (own.sys_platform, own.machine) == here]
    [archive] = release.glob(f"sot-*-{system.target}.*")
    shutil.unpack_archive(archive, scratch)
    [folder] = scratch.iterdir()
    for name in ["man/sot.1", *(f"completions/{file}" for file in COMPLETIONS.values())]:
        require("detect" in (folder / name).read_text("utf-8"), f"{name} lacks a command")
    return folder / PROGRAM


class Project:
    """A new repository, with a home and a state folder of its own."""

    def __init__(self, scratch: Path) -> None:
        self.root = scratch / "shop"
        self.root.mkdir(parents=True)
        self.git = shutil.which("git") or sys.exit("git is not on PATH")
        self.environment = {
            **os.environ,
            "PATH": str(Path(self.git).parent),
            "HOME": str(scratch),
            "SOT_STATE_DIR": str(scratch / "state"),
        }
        self.run(self.git, "init --quiet")
        self.run(self.git, "config user.name test")
        self.run(self.git, "config user.email test@example.invalid")

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(text)

    def commit(self) -> None:
        self.run(self.git, "add --all")
        self.run(self.git, "commit --quiet --message step")

    def run(self, program: Path | str, words: str, status: int = 0, says: str = "") -> None:
        done = subprocess.run(
            [program, *words.split()],
            cwd=self.root,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        is_right = done.returncode == status and says in done.stdout
        require(is_right, f"`{words}` gave {done.returncode}:\n{done.stdout}{done.stderr}")


def do_main_job(sot: Path, project: Project) -> None:
    project.write(".sot/registry.yaml", REGISTRY)
    project.write("prices/__init__.py", "def total(order): ...\ndef discount(order): ...\n")
    project.write("prices/rates.txt", "19\n")
    project.write("README.md", "The rates are in [one file](prices/rates.txt).\n")
    project.run(sot, "confirm --all --note first")
    project.commit()
    project.run(sot, "consult who prices", says="@shop/prices")
    project.run(sot, "verify all --strict", says="PASS")

    project.write("prices/__init__.py", "def total(order): ...\n")
    project.run(project.git, "mv prices/rates.txt prices/tax.txt")
    project.commit()
    project.run(sot, "verify --since HEAD~ --fail-on K1", status=1, says="discount")
    project.run(sot, "verify refs --patch", says="(prices/tax.txt)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what assemble.py made")
    release: Path = parser.parse_args().folder.resolve()

    check_sums(release)
    for kind, install in [("wheel", from_wheel), ("archive", from_archive)]:
        with tempfile.TemporaryDirectory() as scratch:
            sot = install(release, Path(scratch, "installed"))
            do_main_job(sot, Project(Path(scratch, "work")))
        print(f"the {kind} installs, and does the main job")


if __name__ == "__main__":
    main()
