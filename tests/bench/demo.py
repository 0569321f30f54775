"""The demo's first year, a map and the built-in players: python -m tests.bench.demo"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gm.judge.view import MASTER, view_of
from gm.variants import names, rules_for
from gm.zine.map import draw
from gm.zine.map.png import render
from tests.selfplay import orders_for, play


def first_year(variants):
    """Seconds on the clock, seconds of CPU, and the megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("gm"), "demo", folder, "--years=1", "--seed=1"]
        start = time.perf_counter()
        process = subprocess.Popen([*command, *(f"--variant={name}" for name in variants)], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, "the demo failed"
        return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def timed(work, *arguments):
    """The result, and the milliseconds of CPU in the best of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        result = work(*arguments)
        times.append(1000 * (time.process_time() - start))
    return result, min(times)


def busiest_map(variants):
    """The fullest of ten years' maps."""
    rules = rules_for(variants, seed="1")
    view = max((view_of(rules, result, MASTER) for result in play(rules, 10)), key=lambda one: len(draw(rules, one)))
    svg, drawing = timed(draw, rules, view)
    png, rendering = timed(render, svg)
    return drawing, rendering, len(png) / 1000, timed(orders_for, rules, view.before)[1]


def main():
    for title, variants in ("Lightning", ["lightning"]), ("all variants", names()):
        clock, cpu, memory = first_year(variants)
        print(f"{title}: first year {clock:.1f} s (target 10), {cpu:.1f} s of CPU, {memory:.0f} MB (target 200)")
    for title, variants in ("standard", []), ("all variants", names()):
        drawing, rendering, size, orders = busiest_map(variants)
        print(f"{title}: SVG {drawing:.0f} ms, PNG {rendering:.0f} ms (aim 250), {size:.0f} kB (target 220)")
        print(f"{title}: seven built-in players' orders {orders:.0f} ms")


if __name__ == "__main__":
    main()
