"""A document as a project file, and back. Everything that is read is checked."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from pdpsim.formats import pdp
from pdpsim.formats.pdp import (
    Archive,
    CurveHeader,
    Header,
    PatternsHeader,
    SampleHeader,
    expect,
)
from pdpsim.model.curve import MAX_POINTS, Curve
from pdpsim.model.measures import TSS, Score
from pdpsim.model.patterns import TEST, PatternSet
from pdpsim.model.views import MOST_EPOCHS, Views
from pdpsim.programs import program_named
from pdpsim.programs.base.run import Run
from pdpsim.simulation.document import Document
from pdpsim.simulation.journal import Journal
from pdpsim.simulation.marks_file import put_marks, read_marks
from pdpsim.simulation.notebook_file import notebook_parts, read_notebook
from pdpsim.simulation.run_file import (
    finite,
    put_network,
    put_patterns,
    put_state,
    read_network,
    read_patterns,
    read_settings,
    restore_state,
)
from pdpsim.simulation.timeline import MAX_EARLIER_CURVES, Change, EarlierRun, Sample, Timeline


def save_project(path: Path, document: Document) -> None:
    run, timeline = document.run, document.timeline
    runs = [*timeline.earlier, EarlierRun(timeline.curve, timeline.samples, timeline.traits)]
    arrays = {f"curves/{k}": np.stack([c.low, c.high]) for k, c in enumerate(timeline.curves)}
    network, patterns = put_network(arrays, "", run.network), put_patterns(arrays, "", run.patterns)
    notebook, kept = notebook_parts(document.notebook)
    settings = {**document.other_settings, run.program.name: run.settings}
    header = Header(
        title=document.title,
        rule=run.program.name,
        settings={program: dict(values) for program, values in settings.items()},
        network=network,
        pattern_names=patterns.names,
        labels=patterns.labels,
        negatives=patterns.negatives,
        stage=patterns.stage,
        stale=run.edited,
        template=document.template,
        numbers=put_state(arrays, "", run),
        test_random=run.test_random,
        curves=[_curve_header(each, run.patterns) for each in runs],
        changes=timeline.changes,
        lesson_place=document.lesson_place,
        marks=put_marks(arrays, timeline, run),
        views=document.views,
        journal=document.journal.to_save(),
        notebook=notebook,
    )
    pdp.write(path, header, arrays | kept)


def load_project(path: Path) -> Document:
    with pdp.reading(path) as archive:
        header, program = archive.header, program_named(archive.header.rule)
        settings = {
            name: read_settings(program_named(name), values)
            for name, values in header.settings.items()
        }
        if not header.network.names and (notebook := read_notebook(archive)).summary:
            return replace(Document.empty(program), notebook=notebook)
        network = read_network(archive, header.network, program)
        about = PatternsHeader(header.pattern_names, header.labels, header.negatives, header.stage)
        patterns = read_patterns(archive, about, network)
        run = Run.start(program, network, patterns, settings[program.name])
        restore_state(archive, header, run)
        expect(header.template is None or header.template.is_sound, "its template is faulty")
        journal = replace(Journal.of(header.journal), inherited=header.inherited_journal)
        timeline = _timeline(archive, run.patterns)
        timeline = replace(timeline, marks=read_marks(archive, run, timeline.curve.end))
        parts = header.template, settings, header.title, _checked(header.views)
        return Document(
            run,
            timeline,
            *parts,
            journal=journal,
            notebook=read_notebook(archive),
            lesson_place=header.lesson_place,
        )


def _checked(views: Views) -> Views:
    epochs = views.similarity.epochs if views.similarity else ()
    is_sound = list(epochs) == sorted({epoch for epoch in epochs if 0 <= epoch <= 2**53})
    expect(is_sound and len(epochs) <= MOST_EPOCHS, "its figure's epochs are impossible")
    return views


def _timeline(archive: Archive, patterns: PatternSet) -> Timeline:
    expect(1 <= len(archive.header.curves) <= MAX_EARLIER_CURVES + 1, "its curves are missing")
    runs = []
    for k, header in enumerate(archive.header.curves):
        points = -(-header.length // header.stride)
        expect(points <= MAX_POINTS, "a curve is too long")
        low, high = archive.array(f"curves/{k}", np.float64, 2, points)
        curve = Curve(header.start, header.length, header.stride, low, high)
        samples = tuple(_sample(sample, patterns) for sample in header.samples)
        runs.append(EarlierRun(curve, samples, header.traits))
    changes = tuple(Change(*change) for change in archive.header.changes)
    return Timeline(runs[-1].curve, runs[-1].samples, changes, runs[-1].traits, tuple(runs[:-1]))


def _sample(header: SampleHeader, patterns: PatternSet) -> Sample:
    errors, scores = header.pattern_errors, header.scores
    traced = np.array(errors, float) if errors and len(errors) == len(patterns) else None
    if TEST in scores and not scores[TEST].patterns:  # As format 1 leaves it.
        count, key = len(patterns.test_rows), patterns.set_keys.get(TEST, 0)
        scores[TEST] = Score(max(1, count), key, scores[TEST].values)
    expect(
        all(s.patterns > 0 and TSS.name in s.values for s in scores.values()), "a score is faulty"
    )
    return Sample(header.epoch, traced, patterns.names, scores)


def _curve_header(run: EarlierRun, patterns: PatternSet) -> CurveHeader:
    samples = []
    for sample in run.samples:
        errors = sample.errors_of(patterns)
        scores = {
            name: score._replace(values={m: finite(value) for m, value in score.values.items()})
            for name, score in sample.scores.items()
        }
        samples.append(
            SampleHeader(sample.epoch, None if errors is None else errors.tolist(), scores)
        )
    curve = run.curve
    return CurveHeader(curve.start, curve.length, curve.stride, samples, dict(run.traits))
