"""From stored folders to a result."""

from collections.abc import Sequence
from pathlib import Path

from simstats.errors import InputError, quote
from simstats.logs.collection import INDEX, CaseEntry, Collection, Presentation
from simstats.logs.reading import REPAIR, Log
from simstats.logs.summary import Summary
from simstats.reporting.analysis.cases import Case, Exact, Sampled
from simstats.reporting.result import Result
from simstats.reporting.sections.provenance import rules_in_words, title_of
from simstats.reporting.sections.section import Section, make_section

Known = dict[tuple[str, int], Summary]  # by folder name and number of deals, to save a second read


def result_of_run(case: Sampled) -> Result:
    title = title_of(case.manifest)
    return Result(title, [make_section(Presentation(), [case])], case.data())


def result_of_collection(folder: Path, collection: Collection, known: Known) -> Result:
    sections = _sections(folder, collection, known)
    return _result(collection.title, sections, intro=collection.intro, command=collection.command)


def result_of_folders(folders: Sequence[Path]) -> Result:
    """Logs of one game are compared with the first of them."""
    if len(folders) == 1 and (folders[0] / INDEX).exists():
        return result_of_collection(folders[0], Collection.read(folders[0] / INDEX), {})
    sections: list[Section] = []
    by_game: dict[str, list[Sampled]] = {}
    for folder in folders:
        if (folder / INDEX).exists():
            collection = Collection.read(folder / INDEX)
            for section in _sections(folder, collection, {}):
                section.title = section.title or collection.title
                sections.append(section)
        else:
            log = Log(folder)
            label = ", ".join(
                filter(None, [rules_in_words(log.manifest), log.manifest.policy_label])
            )
            by_game.setdefault(log.manifest.game, []).append(Sampled(label, log.summarise(), log))
    for game, cases in by_game.items():
        if len(folders) == 1:
            return result_of_run(cases[0])
        for case, label in zip(cases, distinct([case.label for case in cases]), strict=True):
            case.label = label
            if case.manifest.rules_version != cases[0].manifest.rules_version:
                case.notes.append(
                    "It was played under another version of the rules than the first."
                )
        title = title_of(cases[0].manifest) if len(cases) == 1 else game
        sections.append(make_section(Presentation(title=title), cases))
    games = dict.fromkeys(case.game for section in sections for case in section.cases)
    return _result(f"Results for {' and '.join(games)}", sections)


def distinct(labels: Sequence[str]) -> list[str]:
    """The labels, with a number after any repeat."""
    used: list[str] = []
    for label in labels:
        candidates = (
            f"{label} ({count})" if count > 1 else label for count in range(1, len(labels) + 2)
        )
        used.append(next(each for each in candidates if each not in used))
    return used


def _result(title: str, sections: list[Section], intro: str = "", command: str = "") -> Result:
    for section, label in zip(sections, distinct([each.title for each in sections]), strict=True):
        section.title = label
    data = [section.data() for section in sections]
    content = {"title": title, "sections": data}
    return Result(title, sections, content, intro=intro, command=command)


def _sections(folder: Path, collection: Collection, known: Known) -> list[Section]:
    return [
        make_section(section, [_case(folder, entry, known) for entry in section.cases])
        for section in collection.sections
    ]


def _case(folder: Path, entry: CaseEntry, known: Known) -> Case:
    if entry.folder is None:
        return Exact(entry.label, entry.game, entry.solution or {}, entry.series, entry.position)
    if not (folder / entry.folder).exists():
        raise InputError(
            f"The log {folder / entry.folder} of the case {quote(entry.label)} is missing or not "
            f"begun. {REPAIR}"
        )
    log = Log(folder / entry.folder, entry.deals)
    key = entry.folder, log.deals
    if key not in known:
        known[key] = log.summarise()
    return Sampled(entry.label, known[key], log, entry.series, entry.position, list(entry.notes))
