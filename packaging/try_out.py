"""Runs an installed RefDesk through its main job, away from the checkout.

python3 packaging/try_out.py PATH/TO/refdesk
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
_GAMES = sorted(path.stem for path in (ROOT / "rulesets").glob("*.yaml"))
_JOB: list[list[str | Path]] = [
    ["--help"],  # which imports every command
    ["check", *_GAMES],
    ["play", ROOT / "tests" / "cases" / "power-level-duel.yaml", "--league", "club.refdesk"],
    ["export", "fight", "1", "--out", "fight.pdf", "--league", "club.refdesk"],
    ["export", "fight", "1", "--out", "fight.json", "--league", "club.refdesk"],
    ["verify", "fight.json"],
]


def try_out(program: Path) -> None:
    with TemporaryDirectory(prefix="refdesk-") as folder:
        environment = {**os.environ, "REFDESK_HOME": folder}
        for arguments in _JOB:
            command = [program, *arguments]
            if subprocess.call(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL):
                sys.exit(f"This failed: {' '.join(map(str, command))}")
        if not Path(folder, "fight.pdf").read_bytes().startswith(b"%PDF"):
            sys.exit("The fight's PDF is not a PDF.")
    print(f"{program} played a fight, made its PDF and verified its record.")


if __name__ == "__main__":
    try_out(Path(sys.argv[1]).absolute())
