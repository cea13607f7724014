"""The document: everything about one model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pdpsim.model.errors import PdpError
from pdpsim.model.network import NO_NETWORK, Network
from pdpsim.model.notebook import LessonPlace, Notebook
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.model.template import Template
from pdpsim.model.values import Key, look_up
from pdpsim.model.views import PlotView, SimilarityView, Views
from pdpsim.model.wiring import no_connection
from pdpsim.programs.base.program import Program
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.variables import Variable
from pdpsim.simulation.journal import Journal
from pdpsim.simulation.memory import Sizes, arrays_of, sizes_of
from pdpsim.simulation.timeline import Timeline


class HasRun:
    """Short ways to the parts of a run."""

    if TYPE_CHECKING:

        @property
        def run(self) -> Run: ...

    @property
    def program(self) -> Program:
        return self.run.program

    @property
    def network(self) -> Network:
        return self.run.network

    @property
    def patterns(self) -> PatternSet:
        return self.run.patterns


@dataclass(frozen=True, eq=False)
class Document(HasRun):
    """All that undo brings back and that a project file keeps."""

    run: Run
    timeline: Timeline = field(default_factory=Timeline)
    template: Template | None = None
    other_settings: Mapping[str, Settings] = field(default_factory=dict)
    """The settings of the programs that are not in use, by name."""
    title: str = ""
    views: Views = field(default_factory=Views)
    on_timeline: bool = False
    """Whether the run is as training left it, so that a replay of the marks leads to it."""

    file: Path | None = None
    """The project file that it came from or was saved to."""
    unsaved: bool = False
    """Whether it holds work that no file has."""

    identity: object = field(default_factory=object)
    """The same through edits and training; another for each model that is opened or built."""
    branch: object = field(default_factory=object)
    """The same while training may carry on; another after a reset, a rewind or an undo."""
    journal: Journal = field(default_factory=Journal)
    declared_sizes: Mapping[str, int] = field(default_factory=dict)
    """Sizes set by command, for a network file that leaves them out."""
    last_edit: str = ""
    """What made it, in the words that Undo shows."""
    remarks: tuple[str, ...] = ()
    """What the user should be told about that edit, such as how a file was read."""
    notebook: Notebook = field(default_factory=Notebook)
    lesson_place: LessonPlace | None = None

    @classmethod
    def empty(cls, program: Program) -> Self:
        nothing = NO_NETWORK, PatternSet.empty(0, 0)
        return cls(program.built_in() or Run.start(program, *nothing, program.defaults()))

    def edited(self, label: str, run: Run | None = None, **parts: Any) -> Self:
        """The document with some parts replaced. It gets a run of its own, free to be trained."""
        run = run or self.run.copy()
        parts = {"on_timeline": False, "unsaved": True, **parts}
        if "identity" in parts:
            parts["views"] = Views()
        new = replace(self, run=run, last_edit=label, **parts)
        is_new_sequence = run.has_memory and (not self.run.has_memory or "identity" in parts)
        if is_new_sequence and run.settings["shuffle"] and not run.patterns.has_sequences:
            run.settings = {**run.settings, "shuffle": False}
            return new.saying(
                "Shuffling is now off, as this network depends on the patterns' order."
            )
        return new

    def showing(self, view: SimilarityView | PlotView) -> Self:
        """With this figure chosen. Training goes on undisturbed."""
        if isinstance(view, SimilarityView):
            views = replace(self.views, similarity=view, front="similarity")
        else:
            views = replace(self.views, plot=view, front="plot")
        return self.edited(f"choose {views.front}", views=views, on_timeline=self.on_timeline)

    def saying(self, *remarks: str) -> Self:
        return replace(self, remarks=(*self.remarks, *filter(None, remarks)))

    def called(self, label: str) -> Self:
        """For an edit that is made of others."""
        return replace(self, last_edit=label)

    @property
    def has_unsaved_work(self) -> bool:
        if not self.network.n_units:
            return self.notebook.unsaved and bool(self.notebook.summary)
        return self.notebook.unsaved or self.unsaved

    def need_network(self) -> Run:
        if not self.network.n_units:
            raise PdpError("there is no network yet: open or build one first")
        return self.run

    def need_patterns(self) -> Run:
        if not self.need_network().program.learns:
            raise PdpError(f"{self.program.title} does not learn from patterns")
        if not len(self.patterns.epoch.rows):
            if len(self.patterns.training_rows):
                raise PdpError("every frequency is 0, so there are no patterns to train on")
            if len(self.patterns):
                raise PdpError("every pattern is held out, so there are none to train on")
            raise PdpError("there are no patterns yet: open a pattern file or add some first")
        return self.run

    def place(self, receiver: Key, sender: Key | None = None) -> int:
        """Where a weight (with no sender, a bias) is in `run.weights`."""
        network = self.need_network().network
        to, source = network.unit(receiver), None if sender is None else network.unit(sender)
        if (place := network.place(to, source)) is None:
            raise no_connection(network, to, source or 0)
        return place

    def variable(self, name: str) -> Variable:
        return look_up(name, self.program.variables, "a variable")

    def parameter(self, name: str) -> Parameter:
        return look_up(name, self.program.parameters, f"a parameter of {self.program.name}")

    def sizes(self) -> Sizes:
        timeline = self.timeline
        curves = [a for curve in timeline.curves for a in (curve.low, curve.high)]
        sizes = arrays_of(self.run) | sizes_of(
            *curves, *(s.pattern_errors for s in timeline.samples)
        )
        for mark in timeline.marks:
            sizes |= mark.sizes
        return sizes


class HasDocument(HasRun):
    """Short ways to the parts of a document, for a simulation and a snapshot alike."""

    if TYPE_CHECKING:

        @property
        def document(self) -> Document: ...

    @property
    def run(self) -> Run:
        return self.document.run


class Undoable(str):
    """A remark about something that was discarded. The window shows Undo beside it."""


class Caution(Undoable):
    """About something that may have been a slip. A later command does not make it out of date."""
