"""What was found wrong in a match file, in the lines that every command and page shows."""

from controller.feedback.faults import fault_text
from controller.feedback.language import Language
from controller.formats import Finding, Replay
from controller.formats.writing import one_line


def finding_text(lang: Language, finding: Finding) -> str:
    """What is illegal, and for a play, why."""
    return f"{finding.what} {fault_text(lang, finding.fault)}" if finding.fault else finding.what


def finding_lines(lang: Language, replay: Replay) -> list[str]:
    """One line for each thing that is illegal, and then for each warning."""
    illegal = [f"Illegal in {found.place}: {finding_text(lang, found)}" for found in replay.illegal]
    return [one_line(line) for line in (*illegal, *(f"Warning, {warning}." for warning in replay.warnings))]
