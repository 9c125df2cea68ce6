"""`estdata declension` against importing estnltk alone. Run: python benchmarks/declension.py"""

import subprocess
import sys
import tempfile
import time
from statistics import median

RUNS = 5


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    pairs = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as workspace:
            pairs.append((seconds("-m", "estdata", "-w", workspace, "declension"), seconds("-c", "import estnltk")))
    ours, peer = (median(column) for column in zip(*pairs, strict=True))
    print(f"1,400 items: {ours:.2f} s; import estnltk: {peer:.2f} s; ratio {ours / peer:.2f} (medians of {RUNS})")


if __name__ == "__main__":
    main()
