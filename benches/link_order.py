#!/usr/bin/env python3
"""Lists the functions that most solves run, for the linker to lay side by side. It needs valgrind."""

import os
import re
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PUZ = ROOT / "target" / "release" / "puz"
ORDER = ROOT / "src" / "cli" / "link-order.txt"
# A function is listed if this share of the examples runs it.
LEAST_SHARE = 0.12


def functions_run(example: Path, output: str) -> set[str]:
    with tempfile.NamedTemporaryFile("r") as profile:
        tool = ["valgrind", "--tool=callgrind", "--demangle=no", f"--callgrind-out-file={profile.name}"]
        solve = [str(PUZ), "solve", str(example), "--format", output, "--threads", "1", "--timeout", "5"]
        subprocess.run(tool + solve, capture_output=True, check=False)
        return set(re.findall(r"^c?fn=\(\d+\) ([^'\n]+)", profile.read(), re.MULTILINE))


def main() -> None:
    subprocess.run(["cargo", "rustc", "--release", "--bin", "puz", "--", "-Cstrip=none"], cwd=ROOT, check=True)
    own = set(subprocess.check_output(["nm", "--just-symbols", "--defined-only", str(PUZ)], text=True).split())
    examples = sorted((ROOT / "examples").glob("*.puz"))[::4]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = pool.map(functions_run, examples, ["text", "json"] * len(examples))
    uses = Counter(name for run in runs for name in run & own)
    common = [name for name in uses if uses[name] >= LEAST_SHARE * len(examples)]
    common.sort(key=lambda name: (-uses[name], name))
    ORDER.write_text("# Written by benches/link_order.py.\n" + "\n".join(common) + "\n")


if __name__ == "__main__":
    main()
