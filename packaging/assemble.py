"""Turns a folder of wheels into a release: an archive for each, a requirements file, and checksums.

An archive holds the very program that its wheel does, so each system is compiled only once.
"""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

README = Path(__file__).resolve().parent.parent / "README.md"
COMPLETIONS = {"bash": "sot.bash", "zsh": "_sot", "fish": "sot.fish", "powershell": "_sot.ps1"}


@dataclass(frozen=True)
class System:
    """One kind of machine, as Rust names it and as Python does."""

    target: str
    sys_platform: str
    machine: str

    def fits(self, wheel: Path) -> bool:
        family = {"linux": "linux", "darwin": "macosx", "win32": "win_"}[self.sys_platform]
        tag = wheel.stem.split("-")[-1]
        return family in tag and tag.endswith(self.machine.lower())

    def marker(self) -> str:
        return f'sys_platform == "{self.sys_platform}" and platform_machine == "{self.machine}"'


SYSTEMS = [
    System("x86_64-unknown-linux-gnu", "linux", "x86_64"),
    System("aarch64-unknown-linux-gnu", "linux", "aarch64"),
    System("x86_64-apple-darwin", "darwin", "x86_64"),
    System("aarch64-apple-darwin", "darwin", "arm64"),
    System("x86_64-pc-windows-msvc", "win32", "AMD64"),
    System("aarch64-pc-windows-msvc", "win32", "ARM64"),
]


def system_of(wheel: Path) -> System:
    for system in SYSTEMS:
        if system.fits(wheel):
            return system
    sys.exit(f"{wheel.name} is for no system that is released; remove it, or add one to SYSTEMS")


def sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def save_output(command: list[str], file: Path) -> None:
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def extract_program(wheel: Path, program: Path) -> None:
    with zipfile.ZipFile(wheel) as content:
        [name] = [name for name in content.namelist() if name.endswith(f"/scripts/{program.name}")]
        program.write_bytes(content.read(name))
    program.chmod(0o755)


def write_archive(wheel: Path, sot: str) -> None:
    """Completions and the manual page are the same everywhere, so any `sot` can print them."""
    system = system_of(wheel)
    is_windows = system.sys_platform == "win32"
    version = wheel.name.split("-")[1]
    name = f"sot-{version}-{system.target}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        folder.mkdir()
        extract_program(wheel, folder / ("sot.exe" if is_windows else "sot"))
        shutil.copy(README, folder)
        save_output([sot, "man"], folder / "man" / "sot.1")
        for shell, file in COMPLETIONS.items():
            save_output([sot, "completions", shell], folder / "completions" / file)
        form = "zip" if is_windows else "gztar"
        shutil.make_archive(str(wheel.parent / name), form, root_dir=scratch, base_dir=name)


def requirement(wheel: Path, url: str) -> str:
    """A direct address with a checksum, so that no index is ever asked for the name."""
    return f"sot-cli @ {url}/{wheel.name}#sha256={sha256(wheel)} ; {system_of(wheel).marker()}\n"


def write_checksums(folder: Path) -> None:
    files = sorted(file for file in folder.iterdir() if file.name != "SHA256SUMS")
    lines = [f"{sha256(file)}  {file.name}\n" for file in files]
    (folder / "SHA256SUMS").write_text("".join(lines), newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the wheels, and gets the rest")
    parser.add_argument("--url", required=True, help="where that folder will be published")
    parser.add_argument("--sot", default="sot", help="this version's program, for this machine")
    arguments = parser.parse_args()

    folder: Path = arguments.folder.resolve()
    wheels = sorted(folder.glob("*.whl"))
    if not wheels:
        sys.exit(f"there is no wheel in {folder}; build one with `pip wheel . -w {folder}`")
    for wheel in wheels:
        write_archive(wheel, arguments.sot)
    requirements = [requirement(wheel, arguments.url.rstrip("/")) for wheel in wheels]
    (folder / "requirements.txt").write_text("".join(requirements), newline="\n")
    write_checksums(folder)


if __name__ == "__main__":
    main()
