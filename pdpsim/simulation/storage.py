"""Loading and saving."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pdpsim.formats import files, net, tem, wts
from pdpsim.learning import RULES, rule_named
from pdpsim.model.errors import PdpError, UnsuitableError, blame
from pdpsim.model.network import Network
from pdpsim.model.parameters import Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.model.template import MAX_SIDE, Item, Template
from pdpsim.model.values import full_name, to_integer, to_number
from pdpsim.simulation import changes, project, screen
from pdpsim.simulation.base import empty_document
from pdpsim.simulation.history import Document
from pdpsim.simulation.pattern_files import PatternFiles
from pdpsim.simulation.run import Run
from pdpsim.simulation.variables import all_variable_names

File = str | Path


class Storage(PatternFiles):
    declared_sizes: dict[str, int] | None = None
    """Sizes set by command, for a network file that leaves them out."""

    def __init__(self, rule: str = "bp") -> None:
        super().__init__(rule)
        self._stamps: dict[Path, object] = {}  # Of project files, as last read or written here.

    def close(self, rule: str | None = None, title: str = "") -> None:
        """Put everything away, and start with nothing but a rule's defaults."""
        self.log(None)
        self.declared_sizes = None
        empty = empty_document(rule_named(rule or self.rule.name))
        self._replace_document("close", replace(empty, title=title))

    def load_network(self, file: File) -> None:
        """Load a network for the present rule. The template stays, and patterns that fit."""
        self._load_network(files.existing(file), partial(self._started, self.rule))

    def open_network(self, file: File) -> None:
        """Load a network as a new model: with no template, and with a rule that suits it."""
        path = files.existing(file)
        self._load_network(path, self._started_by_any_rule, title=path.stem, template=None)

    def _load_network(
        self, path: Path, start: Callable[[Network, PatternSet], Run], **parts: object
    ) -> None:
        network, definitions, frozen = net.read_network(path, self.declared_sizes)
        with blame(path):
            patterns = self._patterns_for(network)
            try:
                run = start(network, patterns)
            except UnsuitableError as error:
                if error.pattern is None:
                    raise
                run = start(network, PatternSet.empty(*patterns.widths))
        settings = run.settings
        for name, value, line in definitions:
            with blame(path, line):
                settings = _defined(run, settings, name, value)
        if settings != run.settings:
            run = changes.with_settings(run, settings).restarted()
        run.weights[list(frozen)] = list(frozen.values())
        template = self.document.template
        if template and not self.network.n_units:
            screen.check_fit(template, run)
        self._replace_network(
            "open network", run, **{"title": self.document.title or path.stem, **parts}
        )

    def load_weights(self, file: File) -> None:
        path, run = files.existing(file), self.need_network()
        with blame(path):
            run = changes.with_loaded_weights(run, wts.read_weights(path, run.network))
        self._commit("open weights", run)
        self.update_screen()

    def load_template(self, file: File) -> None:
        template = tem.read_template(files.existing(file), all_variable_names())
        if self.network.n_units:
            screen.check_fit(template, self.run)
        self._commit("open template", template=template)

    def load_project(self, file: File) -> None:
        path = files.existing(file).resolve()
        stamp, document = files.stamp_of(path), project.load_project(path)
        self.log(None)
        self._replace_document("open project", replace(document, file=path))
        self._stamps[path] = stamp

    @property
    def project_file(self) -> Path | None:
        return self.document.file

    def is_changed_elsewhere(self, path: Path) -> bool:
        """Whether this is the project's own file, and someone else has since saved to it."""
        return path == self.document.file and files.stamp_of(path) not in (None, self._stamps[path])

    def save_project(self, file: File, *, overwrite: bool = False) -> None:
        """Save everything, so that the run can go on later exactly as it would now.

        What another window or program has since saved in this project stays, unless `overwrite`.
        """
        self.need_network()
        path = Path(os.path.realpath(file))
        if self.is_changed_elsewhere(path) and not overwrite:
            raise PdpError(
                "not saved, because other work has been saved in this file since you opened it. "
                "Save yours under another name",
                path,
            )
        project.save_project(path, self.document)
        self._stamps[path] = files.stamp_of(path)
        self.history.note_save(self.document.file, path)
        self.document = replace(self.document, unsaved=False, file=path)

    def mark_unchanged(self) -> None:
        """Declare that there is nothing here that the files just opened do not hold."""
        self.document = replace(self.document, unsaved=False)

    def save_network(self, file: File) -> None:
        run = self.need_network()
        files.write_text(Path(file), text := net.network_text(run.network, run.weights))
        if net.FROZEN in text:
            self.remarks.append(
                "There are more frozen values than letters, so the file lists them in a section "
                "that only pdpsim reads."
            )
        if run.network.own_rates:
            self.remarks.append(
                "A .net file cannot hold the learning rates of single weights. A project does."
            )

    def save_weights(self, file: File) -> None:
        files.write_text(Path(file), wts.weights_text(self.need_network().weights))

    def save_screen(self, file: File) -> None:
        """Append the template's screen to a file."""
        files.append_text(Path(file), self.screen_text())

    def screen_text(self) -> str:
        return screen.screen_text(
            None if self.screen_is_clear else self.document.template, self.run
        )

    def template_items(self, name: str) -> list[Item]:
        """The template's items that have this name."""
        items = self._template().items
        name = full_name(
            name, dict.fromkeys(item.name for item in items), "an item of the template"
        )
        return [item for item in items if item.name == name]

    def _template(self) -> Template:
        if self.document.template is None:
            raise PdpError("no template is loaded")
        return self.document.template

    def set_item_option(self, name: str, option: str, value: float) -> None:
        """Change the level, digits or scale of the template's items with this name."""
        template, named = self._template(), self.template_items(name)
        match full_name(option, ("level", "digits", "scale"), "an option"):
            case "level":
                change = partial(replace, level=to_integer(value, "a level"))
            case "digits":
                change = partial(replace, digits=to_integer(value, "a width", -MAX_SIDE, MAX_SIDE))
            case _:
                change = partial(replace, scale=to_number(value, "a scale"))
        items = tuple(change(item) if item in named else item for item in template.items)
        self._commit("display option", template=replace(template, items=items))

    def _replace_document(self, label: str, document: Document) -> None:
        before = self.document
        self._restore(document)
        self._record(label, before)


def _defined(run: Run, settings: Settings, name: str, value: str) -> Settings:
    """Apply one of a network file's definitions. Those for another rule are passed over."""
    known = {name: p for rule in (*RULES.values(), run.rule) for name, p in rule.parameters.items()}
    name = full_name(name, [*known, "maxpatterns"], "nunits, ninputs, noutputs or a parameter")
    return known[name].write(settings, value) if name in run.rule.parameters else settings
