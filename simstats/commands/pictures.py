"""Writing the one file that `--out` names."""

from pathlib import Path

from simstats.commands.arguments import Place, optional_path
from simstats.errors import InputError
from simstats.logs.documents import make_folder, write_whole
from simstats.logs.folders import refuse_place_in_log
from simstats.reporting.result import Result

PICTURES = (".png", ".svg", ".pdf")


def write_file(path: Path, data: bytes) -> None:
    refuse_place_in_log(path)
    make_folder(path.parent)
    if path.is_dir():
        raise InputError(f"Cannot write to {path}: it is a folder.")
    write_whole(path, data)


def picture_or_folder(out: Place | None) -> Path | None:
    """Checked before the work, which may be long."""
    path = optional_path(out)
    if (
        path
        and path.suffix[1:].isalpha()
        and path.suffix.lower() not in PICTURES
        and not path.is_dir()
    ):
        raise InputError(f"Cannot write {path}: use one of {', '.join(PICTURES)}, or a folder.")
    return path


def deliver(result: Result, out: Path | None) -> Result:
    """Write the first figure to a picture file, or the whole report to a folder."""
    if out is not None and out.suffix.lower() in PICTURES:
        from simstats.reporting.render.exports import figure_bytes

        if figure := next(iter(result.figures.values()), None):
            write_file(out, figure_bytes(figure, out.suffix.lower()[1:]))
        else:
            result.warnings.append(f"There is nothing to draw, so {out} was not written.")
    elif out is not None:
        result.save(out)
    return result
