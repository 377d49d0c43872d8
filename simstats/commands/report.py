"""A report from stored logs alone."""

from simstats.commands.arguments import Place
from simstats.errors import InputError
from simstats.inputs.files import user_path
from simstats.reporting.assembly import result_of_folders
from simstats.reporting.result import Result


def report(*folders: Place, out: Place | None = None) -> Result:
    """Summarise the folders that `run`, `compare`, `tournament` or `study` wrote.

    Logs of one game are compared with the first of them. With `out`, the report is written there.
    """
    if not folders:
        raise InputError("Name at least one folder of logs.")
    result = result_of_folders([user_path(folder) for folder in folders])
    if out is not None:
        result.save(out)
    return result
