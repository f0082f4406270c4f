"""Installed outside the checkout, from a wheel and from a git URL, `searchlogs demo` writes a report."""

import sys
import tempfile
import zipfile
from pathlib import Path

from small_study import BIN, QUICK, ROOT, require, run

UV = BIN / "uv"
SHIPPED = {"src/": "", "conf/": "searchlogs/bundled/conf/", "ontology/": "searchlogs/bundled/ontology/"}


def built_wheel(work: Path) -> Path:
    """uv builds the wheel from the sdist, so this checks both."""
    run([UV, "build", "--python", sys.executable, "--out-dir", work / "dist"])
    for built in sorted((work / "dist").glob("searchlogs-*")):
        print(f"{built.name}: {built.stat().st_size / 1e6:.1f} MB")
    [wheel] = (work / "dist").glob("*.whl")
    expected = {
        place + name.removeprefix(folder)
        for folder, place in SHIPPED.items()
        for name in run(
            ["git", "ls-files", "--cached", "--others", "--exclude-standard", folder]
        ).splitlines()
    }
    with zipfile.ZipFile(wheel) as archive:
        found = {name for name in archive.namelist() if ".dist-info/" not in name}
    require(found == expected, f"The wheel lacks {expected - found}, and should not hold {found - expected}.")
    return wheel


def check_demo(folder: Path, requirement: str) -> None:
    folder.mkdir()
    run([UV, "venv", "--python", sys.executable, "env"], cwd=folder)
    pinned = ["--constraint", (ROOT / "requirements.lock").as_uri()]
    run([UV, "pip", "install", "--python", "env", *pinned, requirement], cwd=folder)
    run([folder / "env/bin/searchlogs", "demo", *QUICK], cwd=folder)
    require((folder / "demo-study/report.html").is_file(), f"{requirement}: the demo wrote no report.")
    print(f"The demo works when installed from {requirement}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        check_demo(work / "from-wheel", str(built_wheel(work)))
        check_demo(work / "from-git", f"git+{ROOT.as_uri()}")


if __name__ == "__main__":
    main()
