"""Labelled pages: their true main content, the labels of their blocks, and the F1 measure."""

import gzip
import json
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

FOLDS = 5
# What a block with a snippet weighs, where a whole page's main content weighs 1.
SNIPPET_WEIGHT = 0.15
# What the blocks of a manual's page weigh together, beside their words.
MANUAL_WEIGHT = 2.0
# The fewest words of running text, and of a page's main content when blocks are weighed.
PROSE, LEAST_MAIN = 15, 150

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
    weight: float
    # A page has either its true words, or snippets that its main content must and must not hold.
    truth: list[str]
    snippets: dict[str, bool]


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def fold_of(url: str) -> int:
    """Pages of one host share a fold, so that no model is tested on a site it has seen."""
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    return zlib.crc32(host.encode()) % FOLDS


def entries(folder: Path) -> list[dict[str, Any]]:
    with gzip.open(folder / "truth.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def load(folder: Path) -> dict[str, Page]:
    pages = {}
    for e in entries(folder):
        snippets = {letters(snippet): key == "with" for key in ("with", "without") for snippet in e.get(key, [])}
        truth = words(e.get("main", ""))
        pages[e["id"]] = Page(e["id"], e["type"], fold_of(e["url"]), e.get("weight", 1), truth, snippets)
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
    blocks = [words(text) for text in texts]
    marks = mark_snippets(page, texts)
    labels = spread(marks, blocks) if page.snippets else label(blocks, page.truth)
    # A page without any true text was not labelled.
    main = sum(len(block) * share for block, share in zip(blocks, labels, strict=True) if share > 0)
    weights = [
        min(len(block) / max(main, LEAST_MAIN), 0.5) if main and share >= 0 else 0.0
        for block, share in zip(blocks, labels, strict=True)
    ]
    for i, (is_main, weight) in marks.items():
        labels[i], weights[i] = float(is_main), max(weight, weights[i])
    # A manual misleads by any block that it lacks, however short.
    each = MANUAL_WEIGHT / max(len(blocks), 1) if page.kind == "manual" else 0.0
    return [max(share, 0.0) for share in labels], [(weight + each) * page.weight for weight in weights]


def mark_snippets(page: Page, texts: list[str]) -> dict[int, tuple[bool, float]]:
    """Return, for each block that holds a snippet, whether it is main content and what it weighs."""
    marks: dict[int, tuple[bool, float]] = {}
    blocks = [letters(text) for text in texts] if page.snippets else []
    for snippet, is_main in page.snippets.items():
        holders = [i for i, block in enumerate(blocks) if snippet in block]
        if len(holders) == 1 or not is_main:
            marks |= {i: (is_main, SNIPPET_WEIGHT / len(holders)) for i in holders}
    return marks


def spread(marks: dict[int, tuple[bool, float]], blocks: list[list[str]]) -> list[float]:
    """Label the prose between the wanted snippets 1, all beyond the nearest unwanted ones 0, and the rest -1."""
    wanted = [i for i, (is_main, _) in marks.items() if is_main]
    if not wanted:
        return [-1.0] * len(blocks)
    first, last = min(wanted), max(wanted)
    start = max((i for i in marks if i < first), default=-1)
    end = min((i for i in marks if i > last), default=len(blocks))
    return [
        0.0 if not start < i < end else 1.0 if first <= i <= last and len(block) >= PROSE else -1.0
        for i, block in enumerate(blocks)
    ]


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
