"""How often two postings are rightly taken for one opening: `python -m benchmarks.duplicates DIR`.

DIR holds `duplicates.jsonl`, whose rows are `{a, b, same, kind, label}`.
"""

import argparse
from pathlib import Path
from typing import Any

from aggregator.identity import Sighting, find_opening, sight
from benchmarks.heldout import rows
from sources.posting import Posting

Row = dict[str, Any]


def sighting(row: Row, side: str, *, urls: bool) -> Sighting:
    """Each side is its own source, so "listed together" never gives the answer away."""
    fields = {name: row[side][name] or "" for name in ("title", "company", "location", "url")}
    return sight(side, Posting(id="1", **fields), 0, shared_link=not urls)


def merges(row: Row, *, urls: bool = True) -> bool:
    first, second = (sighting(row, side, urls=urls) for side in "ab")
    candidates = [first] if set(first.marks) & set(second.marks) else []
    return find_opening(second, candidates, taken=()) is not None


def share(pairs: list[Row], *, urls: bool = True) -> str:
    merged = sum(merges(row, urls=urls) for row in pairs)
    return f"{merged} of {len(pairs)} ({merged / len(pairs):.0%})" if pairs else "–"


def table(pairs: list[Row]) -> str:
    groups = {"all": pairs}
    for key, form in (("label", "{}-labelled"), ("kind", "`{}`")):
        for value in sorted({row[key] for row in pairs}):
            groups[form.format(value)] = [row for row in pairs if row[key] == value]
    lines = [
        "| Pairs | True pairs found | False merges | False merges, URLs blanked |",
        "| --- | --- | --- | --- |",
    ]
    for name, group in groups.items():
        same = [row for row in group if row["same"]]
        other = [row for row in group if not row["same"]]
        lines.append(f"| {name} | {share(same)} | {share(other)} | {share(other, urls=False)} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true", help="score the rows not held out")
    arguments = parser.parse_args()
    print(table(rows(arguments.folder / "duplicates.jsonl", held_out=not arguments.tuning)))


if __name__ == "__main__":
    main()
