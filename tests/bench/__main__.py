"""Runs the benchmarks, each in a process of its own: python -m tests.bench [NAME...]"""

import subprocess
import sys
from pathlib import Path


def benchmarks():
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return [file.stem for file in files if "\ndef main(" in file.read_text(encoding="utf-8")]


def run(names):
    if unknown := [name for name in names if name not in benchmarks()]:
        sys.exit(f"there is no benchmark {unknown[0]!r}; there are {', '.join(benchmarks())}")
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"tests.bench.{name}"], check=False).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    run(sys.argv[1:] or benchmarks())
