"""Time and peak memory of `estdata release` on 10,000 and 100,000 items. Run: python -m benchmarks.release"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from estdata.workspace import Workspace
from tests.release.samples import add, sums

SIZES = (10_000, 100_000)
ITEMS_A_SOURCE, ITEMS_A_PASSAGE = 1000, 5


def fill(folder: Path, size: int) -> None:
    with Workspace(folder) as workspace:
        for source in range(0, size, ITEMS_A_SOURCE):
            starts = range(source, source + ITEMS_A_SOURCE, ITEMS_A_PASSAGE)
            items = [item for n in starts for item in sums(ITEMS_A_PASSAGE, n, context=f"Lugemistekst {n}. " * 60)]
            add(workspace, "exams", items, f"{source}.pdf", subject=f"aine {source // ITEMS_A_SOURCE % 8}")


def measure(*command: str | Path) -> tuple[float, float, float]:
    """A command's wall seconds, CPU seconds and peak megabytes."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen([sys.executable, "-m", *command], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode()[-3000:])
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    figures = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            fill(Path(folder), size)
            figures.append(measure("estdata", "-w", folder, "release", "1.0", "--unreviewed"))
        print("{:,} items: {:.1f} s wall, {:.1f} s CPU, {:.0f} MB".format(size, *figures[-1]))
    small, large = figures
    print(f"ratio: {large[0] / small[0]:.1f} wall, {large[1] / small[1]:.1f} CPU")


if __name__ == "__main__":
    main()
