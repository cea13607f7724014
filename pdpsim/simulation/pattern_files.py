"""Patterns to and from .pat files and spreadsheets, without a change of meaning going unsaid."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pdpsim.formats import columns, files, pat, table
from pdpsim.formats.columns import Choices
from pdpsim.formats.guessing import guess
from pdpsim.formats.sheet import Sheet, read_sheet
from pdpsim.learning import RULES
from pdpsim.learning.rule import Rule
from pdpsim.model.errors import PdpError, UnsuitableError, blame, counted
from pdpsim.model.patterns import PatternSet
from pdpsim.model.wiring import usual_hidden
from pdpsim.simulation.pattern_editing import PatternEditing

_CODES = "negative numbers as copy-backs and don't-cares"


class PatternFiles(PatternEditing):
    def load_patterns(self, file: str | Path) -> None:
        """Load a .pat file or a spreadsheet. With no network yet, a spreadsheet gets one."""
        path = files.existing(file)
        if path.suffix.lower() in table.SUFFIXES:
            self.use_sheet(read_sheet(path))
            return
        network = self.need_network().network
        patterns, lines = pat.read_patterns(path, network.n_inputs, network.n_outputs)
        try:
            self.use_patterns(patterns, "open patterns")
        except UnsuitableError as error:
            with blame(path, None if error.pattern is None else lines[error.pattern]):
                raise
        self.update_screen()

    def use_sheet(
        self, sheet: Sheet, choices: Choices | None = None, hidden: int | None = None
    ) -> None:
        """Take the patterns from a spreadsheet's columns. With `hidden`, build a network too."""
        stays = hidden is None and self.network.n_units > 0
        choices = guess(sheet, self.network if stays else None, choices)
        patterns, input_names, output_names, summary = columns.to_patterns(sheet, choices)
        with blame(sheet.source), self.as_one_step("open patterns"):
            self.remarks.append(summary)
            if stays:
                self._use_fitting(patterns, sheet, summary)
            else:
                hidden = usual_hidden(*patterns.widths) if hidden is None else hidden
                self._build_to_fit(patterns, hidden, sheet.source.stem)
            for names, first in (input_names, 0), (output_names, self.network.outputs.start):
                if any(names):
                    self.name_units(names, first)
        self.update_screen()

    def _use_fitting(self, patterns: PatternSet, sheet: Sheet, summary: str) -> None:
        try:
            self.use_patterns(patterns)
        except UnsuitableError as error:
            with blame(sheet.source, None if error.pattern is None else sheet.lines[error.pattern]):
                raise
        except PdpError as error:
            raise PdpError(
                f"{error.message}. {summary} Use import to choose the columns, or to get a "
                "network that fits",
                sheet.source,
                sheet.header_line or sheet.lines[0],
            ) from None

    def save_patterns(self, file: str | Path) -> None:
        """Save as a spreadsheet if the name ends in .csv, .tsv or .xlsx, and else as .pat."""
        path, patterns = Path(file), self.need_network().patterns
        if not len(patterns):
            raise PdpError("there are no patterns to save")
        is_sheet = path.suffix.lower() in table.SUFFIXES
        remarks = self._misreadings(coded=not is_sheet)
        if is_sheet:
            table.write_table(path, *columns.pattern_table(patterns, self.network))
        else:
            files.write_text(path, pat.patterns_text(patterns))
            if held_out := len(patterns.test_rows):
                remarks.append(
                    f"A .pat file cannot mark the {counted(held_out, 'held-out pattern')}, so "
                    "whoever loads it trains on all. A spreadsheet or a project keeps the marks."
                )
        self.remarks.extend(remarks)

    def _misreadings(self, *, coded: bool) -> list[str]:
        """What to say if the patterns, saved in a file that is (or is not) coded, change meaning.

        It is an error if the rule in use would gain or lose copy-backs or don't-cares.
        """
        if coded == self.patterns.coded:
            return []
        remarks = []
        for rule in RULES.values() if coded else [self.rule]:
            if not (reading := self._coded_reading(rule)):
                continue
            how = f"{rule.title.lower()} reads {reading}"
            remark = (
                f"These are plain values, but in a .pat file {how}. A spreadsheet keeps them plain."
                if coded
                else f"Here {how}, but a spreadsheet holds plain values. A .pat file keeps that."
            )
            if rule is self.rule and reading == _CODES:
                raise PdpError(f"the patterns were not saved. {remark}")
            remarks.append(remark)
        return remarks

    def _coded_reading(self, rule: Rule) -> str:
        """How a rule takes these numbers in a .pat file, if not as it takes plain ones."""
        as_coded = replace(self.patterns, coded=True)
        try:
            encoded = rule.encode(self.network, as_coded, rule.defaults())
        except UnsuitableError:  # Either for a copy-back from nowhere, or however they are saved.
            with suppress(UnsuitableError):
                rule.encode(self.network, replace(as_coded, coded=False), rule.defaults())
                return _CODES
            return ""
        return _CODES if encoded.coded else "each -1 as 0" if encoded.remark else ""
