"""Make labelled pages of manuals in Debian's packages. A page's main content is its text's container."""

import argparse
import gzip
import json
import random
import subprocess
import tempfile
from html.parser import HTMLParser
from pathlib import Path

# Python's, PostgreSQL's, Apache's and Node's manuals are for measuring, and must stay out.
CONTAINERS = {
    "python-django-doc": ["id=yui-main"],
    "python-sqlalchemy-doc": ["id=docs-body"],
    "python-scrapy-doc": ["role=main"],
    "sphinx-doc": ["role=main"],
    "cmake-doc": ["role=main"],
    "mkdocs-doc": ["role=main"],
    "git-doc": ["id=content"],
    "libglib2.0-doc": ["class=refentry", "class=chapter"],
    "debian-reference-ja": ["class=chapter"],
    "maint-guide-ru": ["class=chapter"],
    "debian-handbook": ["class=section", "class=chapter"],
    "libeigen3-doc": ["class=contents"],
}
PAGES_EACH = 30
SHORTEST, LARGEST = 400, 400_000
INLINE = {"a", "abbr", "b", "code", "em", "i", "kbd", "span", "strong", "sub", "sup", "tt", "var"}


class Container(HTMLParser):
    """Collects the text of the first element that has one of the marks."""

    def __init__(self, marks: list[str]) -> None:
        super().__init__()
        self.marks, self.tag, self.depth = marks, "", 0
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if not self.tag and any(f"{name}={value}" in self.marks for name, value in attrs):
            self.tag, self.depth = tag, 1
        elif self.depth and tag == self.tag:
            self.depth += 1
        self.handle_data("" if tag in INLINE else " ")

    def handle_endtag(self, tag: str) -> None:
        self.handle_data("" if tag in INLINE else " ")
        if self.depth and tag == self.tag:
            self.depth -= 1

    def handle_data(self, data: str) -> None:
        if self.depth and self.cdata_elem is None:
            self.pieces.append(data)


def label(package: str, folder: Path, out: Path) -> list[dict[str, str]]:
    paths = sorted(path for path in folder.rglob("*.html") if path.is_file() and path.stat().st_size < LARGEST)
    random.Random(1).shuffle(paths)
    entries: list[dict[str, str]] = []
    for path in paths:
        container = Container(CONTAINERS[package])
        container.feed(path.read_text(encoding="utf-8", errors="replace"))
        if len(main := " ".join("".join(container.pieces).split())) >= SHORTEST:
            page_id = f"{package}-{len(entries)}"
            (out / "html" / f"{page_id}.html.gz").write_bytes(gzip.compress(path.read_bytes()))
            url = f"https://{package}.example/{path.name}"
            entries.append({"id": page_id, "url": url, "type": "manual", "main": main})
        if len(entries) == PAGES_EACH:
            break
    return entries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write")
    out = parser.parse_args().out
    (out / "html").mkdir(parents=True, exist_ok=True)
    entries: list[dict[str, str]] = []
    for package in CONTAINERS:
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
            subprocess.run(["dpkg", "-x", next(Path(scratch).glob("*.deb")), scratch], check=True)
            entries += label(package, Path(scratch), out)
    (out / "truth.jsonl.gz").write_bytes(gzip.compress("".join(json.dumps(e) + "\n" for e in entries).encode()))


if __name__ == "__main__":
    main()
