"""Writes one benchmark input: `inputs.py FAMILY ROWS COLUMNS PATH MNIST_IMAGES`."""

import gzip
import sys
import sysconfig
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]
SHARD_ROWS = 1_000_000


def swiss_roll(random: Generator, rows: int, columns: int) -> Array:
    turn = 1.5 * np.pi * (1 + 2 * random.random(rows))
    return np.column_stack([turn * np.cos(turn), 21 * random.random(rows), turn * np.sin(turn)])


def curved(dimension: int) -> Callable[[Generator, int, int], Array]:
    """A cube bent through random sine waves, so that it spans all the columns."""

    def generate(random: Generator, rows: int, columns: int) -> Array:
        # Every shard lies on the same manifold.
        shape = np.random.default_rng(columns)
        waves = shape.normal(size=(dimension, columns)) * 2 / np.sqrt(dimension)
        phases = shape.uniform(0, 2 * np.pi, columns)
        points: Array = np.sin(random.uniform(-1, 1, (rows, dimension)) @ waves + phases)
        return points

    return generate


def clusters(random: Generator, rows: int, columns: int) -> Array:
    centres = 30 * random.normal(size=(50, columns))
    return centres[random.integers(50, size=rows)] + random.normal(size=(rows, columns))


def duplicated(random: Generator, rows: int, columns: int) -> Array:
    """Copies by Zipf's law: most rows are repeated a little, and one makes up a tenth of all."""
    weights = 1 / np.arange(1, rows // 4 + 1)
    chosen = random.choice(len(weights), size=rows, p=weights / weights.sum())
    return random.normal(size=(len(weights), columns))[chosen]


def heavy_tailed(random: Generator, rows: int, columns: int) -> Array:
    """Multivariate Cauchy."""
    return random.normal(size=(rows, columns)) / np.abs(random.normal(size=(rows, 1)))


def embeddings(random: Generator, rows: int, columns: int) -> Array:
    """Unit vectors on 200 overlapping patches of 16 dimensions, with a little noise in all."""
    shape = np.random.default_rng(columns)
    # Variance falls along the columns, as it does along an embedding's principal axes.
    spectrum = np.arange(1, columns + 1) ** -0.25
    patch = random.integers(200, size=rows)
    points = np.empty((rows, columns), np.float32)
    for number in range(200):
        members = np.flatnonzero(patch == number)
        centre, *axes = shape.normal(size=(17, columns)) * spectrum
        along = random.normal(size=(len(members), 16)) @ np.array(axes) / 4
        own = centre / 2 + along + 0.2 * spectrum * random.standard_normal(along.shape, np.float32)
        points[members] = own / np.linalg.norm(own, axis=1, keepdims=True)
    return points


def flat(random: Generator, rows: int, columns: int) -> Array:
    """A Gaussian of 200 dimensions, rotated into the columns."""
    points: Array = (
        random.normal(size=(rows, 200)) @ np.linalg.qr(random.normal(size=(columns, 200)))[0].T
    )
    return points


def sequences(random: Generator, rows: int, columns: int) -> Array:
    """One ancestor over four letters, with each letter drawn again 4 times in 100."""
    ancestor, letters = random.integers(4, size=columns), random.integers(4, size=(rows, columns))
    return np.where(random.random((rows, columns)) < 0.04, letters, ancestor)


def tokens(random: Generator, rows: int, columns: int) -> Array:
    """all-MiniLM-L6-v2's activations on the prose and code of Python's own manual and library."""
    fetch = partial(import_module("huggingface_hub").hf_hub_download, "Xenova/all-MiniLM-L6-v2")
    model = import_module("onnxruntime").InferenceSession(fetch("onnx/model.onnx"))
    tokenizer = import_module("tokenizers").Tokenizer.from_file(fetch("tokenizer.json"))
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    texts = [*import_module("pydoc_data.topics").topics.values()]
    texts += [module.read_text(errors="replace")[:8000] for module in modules]
    pieces = (text[at : at + 400] for text in texts for at in range(0, len(text), 400))
    activations: list[Array] = []
    for encoding in map(tokenizer.compile().encode, dict.fromkeys(pieces)):
        ids = np.array([encoding.ids[: sum(encoding.attention_mask)]])
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        activations.extend(model.run(None, feed)[0][0])
        if len(activations) >= rows:
            return np.array(activations[:rows])
    raise ValueError(f"the text has only {len(activations)} tokens")


def counts(random: Generator, rows: int, columns: int) -> Any:
    """Sparse Poisson counts whose rates vary along five hidden factors. About 5% are not 0."""
    sparse = import_module("scipy.sparse")
    loadings, base = 0.3 * random.normal(size=(5, columns)), random.normal(-3.6, 1, columns)
    blocks = np.array_split(random.normal(size=(rows, 5)), max(1, rows // 1000))
    draws = (random.poisson(np.exp(base + block @ loadings)) for block in blocks)
    return sparse.vstack([sparse.csr_matrix(each, dtype=np.float32) for each in draws], "csr")


def crossing_planes(random: Generator, rows: int, columns: int) -> Array:
    along, across = random.uniform(-1, 1, (2, rows))
    tilt = random.integers(2, size=rows) * np.pi / 3
    return np.column_stack([along, across * np.cos(tilt), across * np.sin(tilt)])


def orbit(advance: Callable[..., tuple[float, ...]], start: tuple[float, ...], rows: int) -> Array:
    states = [start]
    for _ in range(rows + 1000):
        states.append(advance(*states[-1]))
    return np.array(states[-rows:])


def henon(random: Generator, rows: int, columns: int) -> Array:
    return orbit(lambda x, y: (1 - 1.4 * x * x + y, 0.3 * x), (0.1, 0.1), rows)


def lorenz(random: Generator, rows: int, columns: int) -> Array:
    """The first variables, every 0.01 time units."""

    def advance(x: float, y: float, z: float, step: float = 0.001) -> tuple[float, ...]:
        return (
            x + step * 10 * (y - x),
            y + step * (x * (28 - z) - y),
            z + step * (x * y - 8 / 3 * z),
        )

    return orbit(advance, (1, 1, 20), 10 * rows)[::10, :columns]


FAMILIES: dict[str, Callable[[Generator, int, int], Array]] = {
    "swiss-roll": swiss_roll,
    "cube": lambda random, rows, columns: random.random((rows, columns)),
    "gaussian": lambda random, rows, columns: random.normal(size=(rows, columns)),
    "curved-3": curved(3),
    "curved-6": curved(6),
    "curved-12": curved(12),
    "clusters": clusters,
    "duplicated": duplicated,
    "heavy-tailed": heavy_tailed,
    "embeddings": embeddings,
    "flat-200": flat,
    "lattice": lambda random, rows, columns: random.integers(30, size=(rows, columns)),
    "sequences": sequences,
    "tokens": tokens,
    "crossing-planes": crossing_planes,
    "henon": henon,
    "lorenz": lorenz,
    "walk": lambda random, rows, columns: random.normal(size=(rows, columns)).cumsum(axis=0),
}


def write(family: str, rows: int, columns: int, path: Path, mnist_images: Path) -> None:
    """Writes a .npy, .npz or .csv file, or without a suffix a folder of shards."""
    random = np.random.default_rng([rows, columns])

    def draw(count: int) -> Array:
        if family == "mnist":
            pixels = gzip.decompress(mnist_images.read_bytes())[-count * columns :]
            return np.frombuffer(pixels, np.uint8).reshape(count, columns)
        points = FAMILIES[family](random, count, columns)
        # Embeddings come as float32, and coordinates as float64.
        return points.astype(np.float32, copy=False) if columns > 32 else points

    draft = path.with_name(f"partial-{path.name}")
    if family == "layers":
        # The same rows at every layer, with more factors in the middle ones.
        factors, layers = random.normal(size=(rows, 32)), {}
        for layer in range(13):
            used = 32 - 3 * abs(layer - 6)
            mixed = factors[:, :used] @ random.normal(size=(used, columns)) / np.sqrt(used)
            layers[f"layer{layer}"] = np.tanh(mixed).astype(np.float32)
        np.savez(draft, **layers)
    elif family == "counts":
        import_module("scipy.sparse").save_npz(draft, counts(random, rows, columns), False)
    elif path.suffix == ".npy":
        np.save(draft, draw(rows))
    elif path.suffix == ".csv":
        header = ",".join(f"x{column}" for column in range(columns))
        np.savetxt(draft, draw(rows), fmt="%.7f", delimiter=",", header=header, comments="")
    else:
        draft.mkdir(exist_ok=True)
        for first in range(0, rows, SHARD_ROWS):
            np.save(draft / f"{first:010}.npy", draw(min(SHARD_ROWS, rows - first)))
    draft.rename(path)


if __name__ == "__main__":
    write(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]), Path(sys.argv[5]))
