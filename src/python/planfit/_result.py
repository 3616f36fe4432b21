"""The result of a command."""

from __future__ import annotations

import html
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from . import _native
from ._columns import Column, frame_of
from .errors import InputError

if TYPE_CHECKING:
    import pandas

REPORT = "report.html"
# A table, or the bytes of a file.
Part = Union[list[Column], bytes]


class Result:
    """The tables of a command, as data frames named like its files: `result.params` is params.csv.

    It shows its report in a notebook. Give it to another function where the command would take its folder.
    """

    _floats: Mapping[str, list[str]] = {}
    """By saved file, the columns of floats, since it writes 3.0 as 3."""

    def __init__(self, files: dict[str, Part], printed: str) -> None:
        self._files = files
        self._printed = printed

    @property
    def tables(self) -> list[str]:
        """The names of its tables."""
        return [name.removesuffix(".csv") for name in self._files if name.endswith(".csv")]

    def __getattr__(self, name: str) -> pandas.DataFrame:
        # Each use makes a new frame, so that an edit cannot seem to change the result.
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self.tables:
            raise AttributeError(f"this result has no table {name}; it has: {', '.join(self.tables)}")
        file = f"{name}.csv"
        table = self._files[file]
        if not isinstance(table, bytes):
            return frame_of(table)
        frame = frame_of([Column(**own) for own in _native.read_table((file, table))])
        floats = self._floats.get(file, [])
        return frame.astype({name: "float64" for name in frame.select_dtypes("int64") if name in floats})

    def _text(self, file: str) -> str | None:
        content = self._files.get(file)
        return content.decode() if isinstance(content, bytes) else None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return self._printed + (f"Tables: {', '.join(self.tables)}" if self.tables else "")

    @property
    def report(self) -> str | None:
        """The report, as one HTML page."""
        return self._text(REPORT)

    def _repr_html_(self) -> str | None:
        if self.report is None:
            return self._text("explanation.svg")
        # A frame keeps the styles of the report and the notebook apart.
        style = "width: 100%; height: 40em; resize: vertical; border: 1px solid #ccc; background: white"
        return f'<iframe sandbox srcdoc="{html.escape(self.report)}" style="{style}"></iframe>'

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the tables and the report into a new folder, which `load` and the command read."""
        if Path(folder).exists() and any(Path(folder).iterdir()):
            raise InputError(f"{folder} is not empty; give another folder")
        for name, content in self._files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                Path(folder, name).write_bytes(content)
            else:
                _native.write_table(content, Path(folder, name))

    def to_arviz(self) -> Any:
        """The posterior draws for ArviZ, which must be installed. Each key column is a dimension."""
        import arviz

        draws = self.draws.rename(columns={".chain": "chain", ".iteration": "draw"}).drop(columns=".draw")
        keys = list(draws.columns[: list(draws.columns).index("chain")])
        if "model" in keys and draws["model"].nunique() == 1:
            keys.remove("model")
            draws = draws.drop(columns="model")
        posterior = draws.set_index(["chain", "draw", *keys]).to_xarray()
        is_old = arviz.__version__.startswith("0.")
        return (arviz.convert_to_inference_data if is_old else arviz.convert_to_datatree)(posterior)


def load(folder: str | os.PathLike[str]) -> Result:
    """Opens the folder of a run."""
    report, files = _native.open_run(folder)
    result = Result({**{file: Path(folder, file).read_bytes() for file in files}, REPORT: report.encode()}, "")
    result._floats = files
    return result
