"""The set-up behind a report: rules, policies, seeds, sample sizes, versions and commands."""

from collections.abc import Sequence

import pandas as pd

from simstats import __version__
from simstats.exhibits import Table
from simstats.logs.manifest import Manifest
from simstats.reporting.analysis.cases import Exact, Sampled
from simstats.reporting.sections.section import Section
from simstats.simulation.setup import changed_options, command_line, setting_text
from simstats.stats.intervals import ALPHA


def rules_in_words(manifest: Manifest) -> str:
    """The edition and what differs from it. A table of options is too long to spell out here."""
    changes = changed_options(manifest)
    settings = [
        f"{name}={setting_text(value)}"
        for name, value in changes.items()
        if not isinstance(value, dict)
    ]
    return ", ".join(filter(None, [manifest.edition, *settings]))


def title_of(manifest: Manifest) -> str:
    """A set-up in one line: the game, its rules and who played."""
    rules, method = rules_in_words(manifest), f", {manifest.method} sampling" * manifest.weighted
    return f"{manifest.game}{f' ({rules})' * bool(rules)} played by {manifest.policy_label}{method}"


def _distinct(sections: Sequence[Section]) -> list[Sampled]:
    cases = (case for section in sections for case in section.cases if isinstance(case, Sampled))
    distinct: dict[tuple[str, int], Sampled] = {}
    for case in cases:
        distinct.setdefault((case.manifest.fingerprint(), case.summary.deals), case)
    return list(distinct.values())


def run_command(case: Sampled) -> str:
    """The command that plays a case again."""
    return command_line(case.manifest, "run", case.summary.deals)


def setup_tables(sections: Sequence[Section]) -> list[Table]:
    """The table of every distinct case, if any was played."""
    cases = _distinct(sections)
    if not cases:
        return []
    shown = pd.DataFrame(
        {
            "Case": case.label,
            "Game": case.game,
            "Rules": rules_in_words(case.manifest) or "defaults",
            "Policy": case.manifest.policy_label + ", rotated" * (case.manifest.rotations > 1),
            "Method": case.manifest.method,
            "Games": f"{case.summary.games:,}",
            "Seed": str(case.manifest.seed),
        }
        for case in cases
    )
    exact = shown.assign(
        Games=[case.summary.games for case in cases], Command=list(map(run_command, cases))
    )
    return [Table("Cases", shown, exact)]


def _full_rules(case: Sampled) -> str:
    rules = case.manifest.rules.items()
    settings = "; ".join(f"{name} = {setting_text(value)}" for name, value in rules if value != {})
    return f"Every option of {case.game}, as in the case “{case.label}”: {settings}."


def setup_notes(sections: Sequence[Section]) -> list[str]:
    """Each game's options in full, and the versions and hashes behind the report."""
    manifests = [case.manifest for case in _distinct(sections)]
    notes = [
        f"{each.game} was played by simstats {each.package_version} "
        f"(rules version {each.rules_version}, log format {each.format_version})."
        for each in manifests
    ]
    notes += [
        f"The policy {policy.name} has the source hash {policy.source_hash[:16]}."
        for each in manifests
        for policy in each.policies
        if policy.source_hash
    ]
    if any(each.alpha != ALPHA for each in manifests):
        notes.append(
            "Runs that stopped on precision have wider intervals, which allow for the stop."
        )
    first_of_each_game = {case.game: case for case in reversed(_distinct(sections))}
    versions = " ".join([*dict.fromkeys(notes), f"The report was made by simstats {__version__}."])
    return [*map(_full_rules, reversed(first_of_each_game.values())), versions]


def commands(sections: Sequence[Section], overall: str) -> list[str]:
    """The commands that reproduce a report: `overall` if given, or else one for each case."""
    lines = [overall] if overall else list(map(run_command, _distinct(sections)))
    exact = (case for section in sections for case in section.cases if isinstance(case, Exact))
    lines += [str(case.solution["command"]) for case in exact if "command" in case.solution]
    return list(dict.fromkeys(lines))
