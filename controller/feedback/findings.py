"""What was found wrong in a match file, in the lines that every command and page shows."""

from controller.feedback.faults import fault_text
from controller.feedback.language import Language
from controller.formats import Finding, Replay
from controller.formats.writing import one_line


def finding_text(lang: Language, finding: Finding) -> str:
    """What is illegal, and for a play, why."""
    what = lang.reworded(finding.what)
    return f"{what} {fault_text(lang, finding.fault)}" if finding.fault else what


def finding_lines(lang: Language, replay: Replay) -> list[str]:
    """One line for each thing that is illegal, and then for each warning."""
    _ = lang.gettext
    illegal = [
        _("Illegal in {place}: {what}", place=lang.reworded(found.place), what=finding_text(lang, found))
        for found in replay.illegal
    ]
    warnings = [_("Warning, {what}.", what=lang.reworded(warning)) for warning in replay.warnings]
    return [one_line(line) for line in (*illegal, *warnings)]
