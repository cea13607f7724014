"""Patterns to and from .pat files and spreadsheets, without a change of meaning going unsaid."""

from pathlib import Path

from pdpsim.formats import columns, files, pat, table
from pdpsim.formats.columns import Choices
from pdpsim.formats.guessing import guess
from pdpsim.formats.sheet import Sheet, read_sheet
from pdpsim.model.errors import PdpError, UnsuitableError, blame, counted
from pdpsim.model.negatives import PLAIN, WORDS, judge
from pdpsim.model.patterns import PatternSet
from pdpsim.model.wiring import usual_hidden
from pdpsim.simulation.pattern_editing import PatternEditing


class PatternFiles(PatternEditing):
    def load_patterns(self, file: str | Path) -> None:
        """Load a .pat file or a spreadsheet. With no network yet, a spreadsheet gets one."""
        path = files.existing(file)
        if path.suffix.lower() in table.SUFFIXES:
            self.use_sheet(read_sheet(path))
            return
        network = self.need_network().network
        patterns, lines = pat.read_patterns(path, network)
        try:
            self.use_patterns(patterns, "open patterns")
        except UnsuitableError as error:
            with blame(path, None if error.pattern is None else lines[error.pattern]):
                raise
        self._tell_negatives()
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
        remarks = self._misreadings(is_sheet=is_sheet)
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

    def _misreadings(self, *, is_sheet: bool) -> list[str]:
        """What to say if negative numbers would have another meaning when the file is read.

        It is an error if the rule in use would gain or lose copy-backs or don't-cares.
        """
        patterns, remarks = self.patterns, []
        read = PLAIN if is_sheet else judge(patterns.inputs, patterns.targets, self.network.n_units)
        for side in patterns.signed_sides:
            now, then = getattr(patterns.negatives, side), getattr(read, side)
            if now == then or (is_sheet and not self.rule.knows_codes):
                continue
            remark = (
                f"Here negative {side} are {WORDS[side][now]}, but in "
                f"{'a spreadsheet' if is_sheet else 'a .pat file'} backprop reads them as "
                f"{WORDS[side][then]}. A project keeps their meaning."
            )
            if self.rule.knows_codes and "codes" in (now, then):
                raise PdpError(f"the patterns were not saved. {remark}")
            remarks.append(remark)
        return remarks
