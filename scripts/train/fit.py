"""Fit the two main-content models, cross-validate them through the reader, and export them."""

import argparse
import json
import os
import struct
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

import corpus

PARAMETERS = {
    "objective": "cross_entropy",
    "learning_rate": 0.08,
    "num_leaves": 40,
    "max_depth": 9,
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
# Each pass's file, and what it sets beyond PARAMETERS.
PASSES: dict[str, dict[str, Any]] = {
    "block.bin": {"num_iterations": 400, "learning_rate": 0.11},
    "context.bin": {"num_iterations": 150, "num_leaves": 31, "feature_fraction": 0.4},
}


@dataclass(frozen=True)
class Blocks:
    labels: NDArray[np.float64]
    weights: NDArray[np.float64]
    folds: NDArray[np.int64]


@dataclass(frozen=True)
class Reading:
    """What the reader gave for a folder: a line for each page, and the features of the next pass."""

    lines: list[dict[str, Any]]
    features: NDArray[np.float32]


def read(trainer: str, folder: Path, fitted: list[Path]) -> Reading:
    """Convert a folder's pages. fitted has a folder for each pass, with a model that never saw each fold."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        models = {page.id: [str(f / str(page.fold)) for f in fitted] for page in corpus.load(folder).values()}
        (out / "models.json").write_text(json.dumps(models))
        subprocess.run([trainer, folder, out / "models.json", out], check=True)
        width = len(json.loads((out / "names.json").read_bytes()) or [""])
        lines = [json.loads(line) for line in (out / "blocks.jsonl").read_bytes().splitlines()]
        return Reading(lines, np.fromfile(out / "features.f32", dtype="<f4").reshape(-1, width))


def label_blocks(folders: list[Path], readings: list[Reading]) -> Blocks:
    labels: list[float] = []
    weights: list[float] = []
    folds: list[int] = []
    for folder, reading in zip(folders, readings, strict=True):
        pages = corpus.load(folder)
        for line in reading.lines:
            page = pages[line["id"]]
            own_labels, own_weights = corpus.judge(page, line["blocks"])
            labels += own_labels
            weights += own_weights
            folds += [page.fold] * len(own_labels)
    scaled = np.array(weights)
    return Blocks(np.array(labels), scaled / scaled[scaled > 0].mean(), np.array(folds))


def fit(blocks: Blocks, features: NDArray[np.float32], settings: dict[str, Any], held_out: int, path: Path) -> None:
    # Light blocks are many, so a sample stands in for them with their combined weight.
    chance = np.minimum(blocks.weights, 1.0)
    rows = (blocks.folds != held_out) & (np.random.default_rng(1).random(len(chance)) < chance)
    data = lightgbm.Dataset(features[rows], blocks.labels[rows], weight=blocks.weights[rows] / chance[rows])
    export(lightgbm.train(PARAMETERS | settings, data), path)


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


def report(folder: Path, reading: Reading, worst: int) -> None:
    pages = corpus.load(folder)
    if all(page.weight < 1 for page in pages.values()):
        return  # A shortened copy keeps the whole true text, so its F1 means nothing.
    results = [(line["main"], pages[line["id"]]) for line in reading.lines]
    scores: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for markdown, page in results:
        if not page.snippets:
            scores[page.kind].append((corpus.f1(markdown, page.truth), page.id))
    for kind, group in sorted(scores.items()):
        lowest = "".join(f"  {page_id} ({score:.2f})" for score, page_id in sorted(group)[:worst])
        print(f"{kind:<14} {len(group):>5} pages  F1 {mean(score for score, _ in group):.3f}{lowest}")
    overall = mean(s for group in scores.values() for s, _ in group) if scores else corpus.snippets_f1(results)
    print(f"{folder.name}: {len(pages)} pages, {corpus.FOLDS}-fold cross-validation by host: F1 {overall:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trainer", help="the program built from reader/internal/trainer")
    parser.add_argument("out", type=Path, help="the folder to write the models to")
    parser.add_argument("folders", type=Path, nargs="+", help="each with truth.jsonl.gz and html/ID.html.gz")
    parser.add_argument("--worst", type=int, default=3, help="list this many of the lowest pages of each type")
    args = parser.parse_args()
    for folder in args.folders:
        if not (folder / "truth.jsonl.gz").is_file():
            parser.error(f"{folder} has no truth.jsonl.gz: see docs/classifier.md")
    fitted: list[Path] = []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:

        def read_all() -> list[Reading]:
            return list(pool.map(lambda folder: read(args.trainer, folder, fitted), args.folders))

        readings = read_all()
        blocks = label_blocks(args.folders, readings)
        for name, settings in PASSES.items():
            fitted.append(Path(scratch, name))
            fitted[-1].mkdir()
            # The fold past the last holds nothing out, and is the model to ship.
            paths = [*(fitted[-1] / str(fold) for fold in range(corpus.FOLDS)), args.out / name]
            features = np.concatenate([reading.features for reading in readings])
            list(pool.map(partial(fit, blocks, features, settings), range(len(paths)), paths))
            readings = read_all()
    for folder, reading in zip(args.folders, readings, strict=True):
        report(folder, reading, args.worst)


if __name__ == "__main__":
    main()
