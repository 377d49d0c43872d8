"""Writing the one file that `--out` names."""

from pathlib import Path

from simstats.errors import InputError
from simstats.logs.documents import make_folder, write_whole
from simstats.logs.writing import refuse_place_in_log
from simstats.reporting.result import Result

PICTURES = (".png", ".svg", ".pdf")


def write_file(path: Path, data: bytes) -> None:
    refuse_place_in_log(path)
    make_folder(path.parent)
    if path.is_dir():
        raise InputError(f"Cannot write to {path}: it is a folder.")
    write_whole(path, data)


def deliver(result: Result, out: Path | None) -> Result:
    """Write the first figure to a picture file, or the whole report to a folder."""
    if out is not None and out.suffix.lower() in PICTURES:
        from simstats.reporting.exports import figure_bytes

        if not result.figures:
            raise InputError(f"There is nothing to draw in {out}. {' '.join(result.findings)}")
        write_file(out, figure_bytes(next(iter(result.figures.values())), out.suffix.lower()[1:]))
    elif out is not None:
        result.save(out)
    return result
