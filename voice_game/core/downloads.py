"""Downloads the models in the catalogue. No other module accesses the internet."""

import shutil
import sys
import tempfile
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from voice_game.core.errors import UserError
from voice_game.core.paths import BUNDLE_DIRECTORY, get_cache_directory


@dataclass(frozen=True)
class ModelInfo:
    source: str
    megabytes: int
    licence: str
    revision: str = ""
    files: list[str] = field(default_factory=list)


@cache
def load_catalogue() -> dict[str, ModelInfo]:
    entries = tomllib.loads(
        (BUNDLE_DIRECTORY / "models/catalogue.toml").read_text(encoding="utf-8")
    )
    return {name: ModelInfo(**entry) for name, entry in entries.items()}


def get_model_directory(name: str) -> Path:
    """Return the cache directory of model `name`, which exists only once it is complete."""
    return get_cache_directory() / "models" / name


def fetch_model(name: str, convert: Callable[[Path, Path], object] = shutil.move) -> Path:
    """Return the directory of model `name`, downloading it on first use.

    `convert(download_directory, output_directory)` creates the directory from the download.
    """
    directory = get_model_directory(name)
    if directory.is_dir():
        return directory
    from filelock import FileLock

    directory.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{directory}.lock"):
        if not directory.is_dir():
            download_directory, staging_directory = (
                Path(f"{directory}.download"),
                Path(f"{directory}.draft"),
            )
            _download_model(name, download_directory)
            shutil.rmtree(staging_directory, ignore_errors=True)
            convert(download_directory, staging_directory)
            staging_directory.rename(directory)
            shutil.rmtree(download_directory, ignore_errors=True)
    return directory


def _download_model(name: str, directory: Path) -> None:
    model = load_catalogue()[name]
    print(f"Fetching {name} ({model.megabytes} MB), once only.", file=sys.stderr)
    try:
        (_download_from_hub if model.files else _download_archive)(model, directory)
    except Exception as error:  # the HTTP, hub and zip libraries share no narrower base
        remedy = "free some disk space" if _is_disk_full(directory.parent, model) else "go online"
        raise UserError(
            f"The download of {name} did not finish: {remedy} and start again."
        ) from error


def _is_disk_full(directory: Path, model: ModelInfo) -> bool:
    return shutil.disk_usage(directory).free < model.megabytes * 1e6


def _download_from_hub(model: ModelInfo, directory: Path) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging

    logging.set_verbosity_error()
    for file in model.files:
        hf_hub_download(model.source, file, revision=model.revision, local_dir=directory)


def _download_archive(model: ModelInfo, directory: Path) -> None:
    from urllib.request import urlopen

    from tqdm import tqdm

    with (
        urlopen(model.source, timeout=60) as response,
        tempfile.TemporaryDirectory() as temporary_directory,
    ):
        archive = Path(temporary_directory) / "model.zip"
        with (
            archive.open("wb") as file,
            tqdm.wrapattr(file, "write", total=response.length) as tracked_file,
        ):
            shutil.copyfileobj(response, tracked_file)
        shutil.unpack_archive(archive, directory)
