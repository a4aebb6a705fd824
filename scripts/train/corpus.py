"""Labelled pages: their true main content, the labels of their blocks, and the F1 measure."""

import gzip
import json
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

FOLDS = 5
# What a block with a snippet weighs, where a whole page's main content weighs 1.
SNIPPET_WEIGHT = 0.15

# What page.md adds to a page's text: IDs, controls, pictures, tags, list numbers and fences.
MARKUP = re.compile(
    r"\[L\d+\]|\[(?:[a-z]+#[A-Z]\d+|image)(?::(?:\\.|[^\]\\])*)?\]|</?(?:br|sup|sub)>|^[ >]*(?:\d+\. |```.*)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Page:
    id: str
    kind: str
    fold: int
    # A page has either its true words, or snippets that its main content must and must not hold.
    truth: list[str]
    snippets: dict[str, bool]


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def fold_of(url: str) -> int:
    """Pages of one host share a fold, so that no model is tested on a site it has seen."""
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    return zlib.crc32(host.encode()) % FOLDS


def load(folder: Path) -> dict[str, Page]:
    with gzip.open(folder / "truth.jsonl.gz", "rt", encoding="utf-8") as lines:
        entries = [json.loads(line) for line in lines]
    pages = {}
    for e in entries:
        snippets = {letters(snippet): key == "with" for key in ("with", "without") for snippet in e.get(key, [])}
        pages[e["id"]] = Page(e["id"], e["type"], fold_of(e["url"]), words(e.get("main", "")), snippets)
    return pages


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def trigrams(text: list[str]) -> list[tuple[str, ...]]:
    return list(zip(text, text[1:], text[2:], strict=False))


def label(blocks: list[list[str]], truth: list[str]) -> list[float]:
    """Return the share of each block's words that the true text has.

    A word counts if it is in a trigram of the true text. Trigrams run across blocks, which
    places short ones, and a text that the page repeats shares the credit.
    """
    stream = [word for block in blocks for word in block]
    found = trigrams(stream)
    wanted, present = Counter(trigrams(truth)), Counter(found)
    credit = [0.0, 0.0, *(min(1.0, wanted[gram] / present[gram]) for gram in found), 0.0, 0.0]
    labels, start = [], 0
    for block in blocks:
        labels.append(sum(max(credit[i : i + 3]) for i in range(start, start + len(block))) / max(len(block), 1))
        start += len(block)
    return labels


def judge(page: Page, texts: list[str]) -> tuple[list[float], list[float]]:
    """Return each block's label, and what it can add to or take from its page's F1."""
    if not page.snippets:
        blocks, scale = [words(text) for text in texts], max(len(page.truth), 150)
        return label(blocks, page.truth), [min(len(block) / scale, 0.5) for block in blocks]
    labels, weights, blocks_letters = [0.0] * len(texts), [0.0] * len(texts), [letters(text) for text in texts]
    for snippet, is_main in page.snippets.items():
        holders = [i for i, block in enumerate(blocks_letters) if snippet in block]
        if len(holders) == 1 or not is_main:
            for i in holders:
                labels[i], weights[i] = float(is_main), SNIPPET_WEIGHT / len(holders)
    return labels, weights


def snippets_f1(results: list[tuple[str, Page]]) -> float:
    """Return trafilatura's measure, over the snippets of all pages."""
    counts: Counter[tuple[bool, bool]] = Counter()
    for markdown, page in results:
        shown = letters(MARKUP.sub(" ", markdown))
        counts.update((snippet in shown, is_main) for snippet, is_main in page.snippets.items())
    return 2 * counts[True, True] / (2 * counts[True, True] + counts[True, False] + counts[False, True])


def f1(markdown: str, truth: list[str]) -> float:
    """Return WCXB's measure: the overlap of the two bags of words."""
    got = Counter(words(MARKUP.sub(" ", markdown).replace("\\_", "_")))
    both = got.total() + len(truth)
    return 2 * (got & Counter(truth)).total() / both if both else 1.0
