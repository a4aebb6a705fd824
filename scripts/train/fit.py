"""Fit the main-content model, cross-validate it through the reader, and export it."""

import argparse
import json
import struct
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

import corpus

TREES = 450
PARAMETERS = {
    "objective": "cross_entropy",
    "learning_rate": 0.08,
    "num_leaves": 40,
    "max_bin": 63,
    "min_data_in_leaf": 60,
    "min_sum_hessian_in_leaf": 30,
    "lambda_l2": 300,
    "feature_fraction": 0.2,
    "extra_trees": True,
    # These make the model the same on every run.
    "seed": 1,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(frozen=True)
class Blocks:
    names: list[str]
    features: NDArray[np.float32]
    labels: NDArray[np.float64]
    weights: NDArray[np.float64]
    folds: NDArray[np.int64]


def read_blocks(dump: Path, pages: dict[str, corpus.Page]) -> Blocks:
    """Label the dumped blocks. A block weighs what it can add to or take from its page's F1."""
    names = json.loads((dump / "names.json").read_bytes())
    labels: list[float] = []
    weights: list[float] = []
    folds: list[int] = []
    for line in (dump / "blocks.jsonl").read_bytes().splitlines():
        entry = json.loads(line)
        page, blocks = pages[entry["id"]], [corpus.words(text) for text in entry["blocks"]]
        labels += corpus.label(blocks, page.truth)
        scale = max(len(page.truth), 150)
        weights += [min(len(block) / scale, 0.5) for block in blocks]
        folds += [page.fold] * len(blocks)
    features = np.fromfile(dump / "features.f32", dtype="<f4").reshape(-1, len(names))
    return Blocks(names, features, np.array(labels), np.array(weights) / mean(weights), np.array(folds))


def fit(blocks: Blocks, held_out: int | None) -> lightgbm.Booster:
    # Light blocks are many, so a sample stands in for them with their combined weight.
    chance = np.minimum(blocks.weights, 1.0)
    rows = (blocks.folds != held_out) & (np.random.default_rng(1).random(len(chance)) < chance)
    data = lightgbm.Dataset(blocks.features[rows], blocks.labels[rows], weight=blocks.weights[rows] / chance[rows])
    return lightgbm.train(PARAMETERS, data, TREES)


def export(model: lightgbm.Booster, path: Path) -> None:
    """Write the format that region.ParseModel reads."""
    trees = model.dump_model()["tree_info"]
    out = [struct.pack("<II", model.num_feature(), len(trees))]
    for tree in trees:
        nodes: list[dict[str, Any]] = [tree["tree_structure"]]
        records = []
        for node in nodes:
            if "leaf_value" in node:
                records.append(struct.pack("<hHf", -1, 0, node["leaf_value"]))
            else:
                records.append(struct.pack("<hHf", node["split_feature"], len(nodes), node["threshold"]))
                nodes += [node["left_child"], node["right_child"]]
        out += [struct.pack("<I", len(records)), *records]
    path.write_bytes(b"".join(out))


def report(converted: bytes, pages: dict[str, corpus.Page], worst: int) -> None:
    scores: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for entry in map(json.loads, converted.splitlines()):
        page = pages[entry["id"]]
        scores[page.kind].append((corpus.f1(entry["main"], page.truth), page.id))
    for kind, group in sorted(scores.items()):
        lowest = "".join(f"  {page_id} ({score:.2f})" for score, page_id in sorted(group)[:worst])
        print(f"{kind:<14} {len(group):>5} pages  F1 {mean(score for score, _ in group):.3f}{lowest}")
    overall = mean(score for group in scores.values() for score, _ in group)
    print(f"{len(pages)} pages, {corpus.FOLDS}-fold cross-validation by host: F1 {overall:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trainer", help="the program built from reader/internal/trainer")
    parser.add_argument("pages", type=Path, help="a folder with truth.jsonl.gz and html/ID.html.gz")
    parser.add_argument("model", type=Path, help="where to write the model")
    parser.add_argument("--worst", type=int, default=3, help="list this many of the lowest pages of each type")
    args = parser.parse_args()
    if not (args.pages / "truth.jsonl.gz").is_file():
        parser.error(f"{args.pages} has no truth.jsonl.gz: see docs/classifier.md")
    pages = corpus.load(args.pages)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        subprocess.run([args.trainer, "dump", args.pages, scratch], check=True)
        blocks = read_blocks(scratch, pages)
        for fold in range(corpus.FOLDS):
            export(fit(blocks, fold), scratch / f"{fold}.bin")
        folds = scratch / "folds.json"
        folds.write_text(json.dumps({page.id: str(scratch / f"{page.fold}.bin") for page in pages.values()}))
        report(subprocess.check_output([args.trainer, "apply", args.pages, folds]), pages, args.worst)
    export(fit(blocks, None), args.model)


if __name__ == "__main__":
    main()
