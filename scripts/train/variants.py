"""Make harder copies of labelled pages: without landmarks, with names that say nothing, with less text.

Older sites and those in other languages are like that, and a short story there is easily outweighed
by its comments and teasers. A copy keeps its address, and so its fold.
"""

import argparse
import gzip
import html
import json
import random
import re
import zlib
from pathlib import Path
from typing import Any

import corpus

LANDMARK = re.compile(r"(</?)(?:main|article|aside|nav|header|footer|section)(?=[\s>])", re.IGNORECASE)
ROLE = re.compile(r"\s(?:role|itemprop|data-testid)=(?:\"[^\"]*\"|'[^']*')")
NAME = re.compile(r"(\s(?:class|id)=[\"'])([^\"']*)")
# These names hide an element or mark code, and the labels count on that.
NEEDED = re.compile(r"hid|invis|none|sr-only|screen-reader|cookie|consent|code|highlight", re.IGNORECASE)
PARAGRAPH = re.compile(r"<p[\s>](?:(?!<p[\s>]).)*?</p>", re.DOTALL | re.IGNORECASE)
TAG = re.compile(r"<[^>]*>")
SHORTEST_PARAGRAPH = 40
# What a copy weighs beside its original.
WEIGHT = 0.4
# Without their names, nothing tells the content of these from what stands around it.
TOLD_BY_NAMES = {"collection", "listing", "product", "service"}


def without_landmarks(source: str) -> str:
    return ROLE.sub("", LANDMARK.sub(r"\1div", source))


def without_names(source: str) -> str:
    def scramble(name: str) -> str:
        return name if NEEDED.search(name) else f"x{zlib.crc32(name.rstrip('0123456789').encode())}x"

    return NAME.sub(lambda found: found[1] + " ".join(map(scramble, found[2].split())), source)


def shortened(source: str, entry: dict[str, Any], kept: int) -> str:
    """Take out all but the first few paragraphs of the main text."""
    paragraphs = [(p, corpus.letters(html.unescape(TAG.sub("", p[0])))) for p in PARAGRAPH.finditer(source)]
    if "main" in entry:
        truth = corpus.letters(entry["main"])
        main = [p for p, text in paragraphs if len(text) >= SHORTEST_PARAGRAPH and text in truth]
    else:
        wanted = [corpus.letters(snippet) for snippet in entry["with"]]
        holders = [i for i, (_, text) in enumerate(paragraphs) if any(snippet in text for snippet in wanted)]
        main = [paragraphs[i][0] for i in range(min(holders, default=0), max(holders, default=0)) if i not in holders]
    for paragraph in reversed(main[kept:]):
        source = source[: paragraph.start()] + source[paragraph.end() :]
    return source


def vary(source: str, entry: dict[str, Any]) -> str:
    dice = random.Random(entry["id"])
    if entry["type"] == "article" or "with" in entry:
        source = shortened(source, entry, dice.randint(1, 5))
    for change in dice.choice([[without_landmarks], [without_names], [without_landmarks, without_names]]):
        source = change(source)
    return source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("folders", type=Path, nargs="+", help="each with truth.jsonl.gz and html/ID.html.gz")
    args = parser.parse_args()
    (args.out / "html").mkdir(parents=True, exist_ok=True)
    lines = []
    for number, folder in enumerate(args.folders):
        for entry in corpus.entries(folder):
            if entry["type"] in TOLD_BY_NAMES:
                continue
            source = gzip.decompress((folder / "html" / f"{entry['id']}.html.gz").read_bytes())
            varied = vary(source.decode(errors="surrogateescape"), entry).encode(errors="surrogateescape")
            copy = entry | {"id": f"{number}-{entry['id']}", "weight": WEIGHT}
            (args.out / "html" / f"{copy['id']}.html.gz").write_bytes(gzip.compress(varied, compresslevel=1))
            lines.append(json.dumps(copy) + "\n")
    (args.out / "truth.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode()))


if __name__ == "__main__":
    main()
