"""Runs the benchmark, and writes its figures into docs/performance.md and the chart beside it.

    CMAKE_PREFIX_PATH=/where/ozz/is python3 -m tools.performance
"""
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterable
from xml.sax.saxutils import escape

ROOT = Path(__file__).resolve().parent.parent
PAGE, CHART = ROOT / "docs" / "performance.md", ROOT / "docs" / "images" / "performance.svg"
SIMD = "avx2"
FIELDS = {"workload", "rig", "characters", "ns", "ns_range", "peer", "peer_ns", "peer_ns_range", "ratio", "ratio_range"}
Row = dict[str, Any]


def bench(simd: str, *arguments: str) -> list[Row]:
    done = subprocess.run([str(ROOT / "dev"), "bench", "--json", *arguments], env={**os.environ, "LISSOM_SIMD": simd},
                          stdout=subprocess.PIPE, check=True)
    rows: list[Row] = json.loads(done.stdout)["results"]
    return rows


def table(heads: list[str], lines: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [heads, ["---"] * len(heads), *lines])


def ratio(row: Row) -> float:
    return float(row["ratio"])


def spread(row: Row, key: str, decimals: int = 0) -> str:
    """The median of the runs, and their range."""
    median, low, high = (f"{value:,.{decimals}f}" for value in [row[key], *row[f"{key}_range"]])
    return f"{median} ({low} to {high})"


def against_ozz(row: Row) -> list[str]:
    return [spread(row, "ns"), spread(row, "peer_ns"), spread(row, "ratio", 1)]


def against_other(row: Row) -> list[str]:
    notes = ", ".join(f"{key.replace('_', ' ')} {value:,g}" for key, value in row.items() if key not in FIELDS)
    peer = [row["peer"], f"{row['peer_ns']:,.0f}", spread(row, "ratio", 2)] if row["peer"] else [""] * 3
    return [f"`{row['workload']}`", row["rig"], f"{row['characters']:,}", spread(row, "ns"), *peer, notes]


def chart(rows: list[Row]) -> str:
    """A pair of bars for each row, scaled so that ozz's are all of one length."""
    left, length, pitch, top = 150, 440, 40, 52
    parts = [f'<text x="12" y="26" font-weight="bold">Time for one character: {escape(rows[0]["rig"])}, '
             'AVX2, one thread</text>']
    for index, row in enumerate(rows):
        y = top + index * pitch
        parts.append(f'<text x="{left - 10}" y="{y + 18}" text-anchor="end">'
                     f'{escape(row["workload"])}, {row["characters"]:,}</text>')
        bars = [(length / ratio(row), "#0b7a75", f"lissom {row['ns']:,.0f} ns, {ratio(row):.1f} times as fast"),
                (length, "#b9c0c7", f"ozz {row['peer_ns']:,.0f} ns")]
        for place, (width, colour, label) in enumerate(bars):
            parts.append(f'<rect x="{left}" y="{y + 15 * place}" width="{width:.1f}" height="13" fill="{colour}"/>'
                         f'<text x="{left + width + 6:.1f}" y="{y + 15 * place + 11}" font-size="12">{label}</text>')
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{top + len(rows) * pitch}" '
                      'font-family="sans-serif" font-size="14" fill="#1f2933">',
                      '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])


def with_sections(page: str, sections: dict[str, str]) -> str:
    """Replaces what stands between each <!-- NAME --> and the next <!-- end -->."""
    return re.sub(r"<!-- (\w+) -->.*?<!-- end -->",
                  lambda found: f"<!-- {found[1]} -->\n{sections[found[1]]}\n<!-- end -->", page, flags=re.DOTALL)


def main() -> None:
    processor = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    rows = bench(SIMD)
    raced = [row for row in rows if row["peer"] == "ozz"]
    if not raced:
        sys.exit("ozz-animation was not found, so the page is left as it is")
    rig = raced[0]["rig"]
    flags = {"avx512": "avx512bw", "avx2": "avx2", "sse4": "sse4_2"}
    by_simd = {simd: bench(simd, "frame", "--rig", rig, "--characters", "1000")[0]
               for simd, flag in flags.items() if flag in processor["flags"].split()}
    times = ["lissom, ns", "ozz, ns", "times as fast"]
    PAGE.write_text(with_sections(PAGE.read_text(), {
        "processor": f"Measured on {processor['model name']} (family {processor['cpu family']}, "
                     f"model {processor['model']}), with {os.cpu_count()} cores, on AVX2 unless a row says otherwise.",
        "ozz": table(["workload", "rig", "characters", *times],
                     ([f"`{row['workload']}`", row["rig"], f"{row['characters']:,}", *against_ozz(row)]
                      for row in raced)),
        "simd": table(["`LISSOM_SIMD`", *times], ([f"`{simd}`", *against_ozz(row)] for simd, row in by_simd.items())),
        "others": table(["workload", "rig", "characters", "ns", "against", "its ns", "its time over ours", "also"],
                        (against_other(row) for row in rows if row["peer"] != "ozz"))}))
    CHART.write_text(chart([row for row in raced if row["rig"] == rig]))


if __name__ == "__main__":
    main()
