"""Writes a script as C."""

from __future__ import annotations

from dataclasses import replace

from . import steps
from .library_source import Libraries
from .source import Source
from .spelling import LENGTH, Spelling, bounds, depend_clauses, timing_clauses
from .steps import Script, Step, Timing

AWAITED = "awaited"  # what a depend names that lapses
HOLDER = "struct holder { long tag; double *data; };"
VECTOR = f"""\
struct vector {{ long tag; double *data; }};
#pragma omp declare mapper(struct vector v) map(v, v.data[0:{LENGTH}])"""


def _allocate(source: Source, array: steps.Array) -> str:
    """Returns the statement that frees it."""
    name, size = array.name, f"{LENGTH} * sizeof(double)"
    if array.storage == "static":
        source.add(f"static double {name}[{LENGTH}];")
        return ""
    if array.storage == "pinned":
        source.headers.add("cuda_runtime_api.h")
        source.add(f"double *{name};", f"cudaMallocHost((void **)&{name}, {size});")
        return f"cudaFreeHost({name});"
    source.headers.add("stdlib.h")
    if array.storage == "heap":
        source.add(f"double *{name} = malloc({size});")
        return f"free({name});"
    tag, definition = ("holder", HOLDER) if array.storage == "member" else ("vector", VECTOR)
    source.define(definition)
    source.add(f"struct {tag} {name} = {{0, malloc({size})}};")
    return f"free({name}.data);"


def _task(source: Source, timing: Timing) -> None:
    if timing != steps.AT_ONCE:
        source.pragma("task", "" if timing.nowait else "if(0)", *depend_clauses(timing.depends))


def _loop(source: Source, part: steps.Part, statement: str) -> None:
    start, end = bounds(part)
    source.add(f"for (int i = {start}; i < {end}; i++)", f"    {statement}")


def _region(source: Source, spell: Spelling, step: steps.Region) -> None:
    addressed = [item.part.array for item in step.maps if item.kind == "address"]
    if addressed:
        source.pragma("target data", *map(spell.use_device, addressed))
    clauses = [spell.on_device(array) for array in addressed]
    clauses += [spell.map(item) for item in step.maps if item.kind not in ("address", "implicit")]
    source.pragma("target", step.construct, *clauses, *timing_clauses(step.timing))
    assign = "+=" if step.accumulate else "="
    read = f"{spell.data(step.source.part.array)}[i] + " if step.source else ""
    written = spell.data(step.written.array)
    _loop(source, step.written, f"{written}[i] {assign} {read}{step.constant};")


def _movement(
    source: Source, spell: Spelling, step: steps.Enter | steps.Exit | steps.Update
) -> None:
    if isinstance(step, steps.Enter):
        kind = "to" if step.map.kind == "tofrom" else "alloc"
        directive = f"enter data {spell.map(step.map, kind)}"
    elif isinstance(step, steps.Exit):
        kind = {"tofrom": "from", "delete": "delete"}.get(step.map.kind, "release")
        directive = f"exit data {spell.map(step.map, kind)}"
    else:
        modifier = "present: " if step.present else ""
        direction = "from" if step.download else "to"
        directive = f"update {direction}({modifier}{spell.section(step.part)})"
    source.pragma("target", directive, *timing_clauses(step.timing))


def _open(source: Source, spell: Spelling, step: Step) -> None:
    if isinstance(step, steps.Data):
        source.pragma("target data", *map(spell.map, step.maps))
    elif isinstance(step, steps.Team):
        source.pragma("parallel sections num_threads(3)")
    else:
        source.pragma("section" if isinstance(step, steps.Section) else "taskgroup")
    source.add("{")


def _open_loop(source: Source, loop: steps.Repeat, lapse: steps.Lapse | None) -> None:
    source.add(f"for (int step = 0; step < {loop.turns}; step++) {{")
    if lapse and lapse.depend:
        array = lapse.depend.array
        source.add(f"double *{AWAITED} = step == {lapse.turn} ? &(double){{0}} : {array};")


def _step(source: Source, spell: Spelling, step: Step, in_loop: bool) -> None:
    if isinstance(step, steps.Fill):
        _task(source, step.timing)
        value = f"i + {step.constant}" + (" + step" if in_loop else "")
        _loop(source, step.part, f"{spell.data(step.part.array)}[i] = {value};")
    elif isinstance(step, steps.Check):
        _task(source, step.timing)
        answer = f"{step.answer}" + (f" + {step.growth}.0 * step" if step.growth else "")
        source.expect_sum(spell.data(step.part.array), *bounds(step.part), answer)
    elif isinstance(step, steps.Region):
        _region(source, spell, step)
    elif isinstance(step, (steps.Enter, steps.Exit, steps.Update)):
        _movement(source, spell, step)
    elif isinstance(step, steps.TaskWait):
        source.pragma("taskwait", *depend_clauses(step.depends))
    elif isinstance(step, steps.End):
        source.add("}")
    else:
        _open(source, spell, step)


def write(source: Source, script: Script) -> list[range]:
    """Returns where in the source's body each step is."""
    spell = Spelling(script)
    libraries = Libraries(source, spell, script)
    frees = [_allocate(source, array) for array in script.arrays]
    places = []
    loop_end = None
    for position, step in enumerate(script.steps):
        lapse = script.lapse if script.lapse and script.lapse.position == position else None
        if lapse and lapse.depend:
            elsewhere = replace(lapse.depend, array=AWAITED)
            step = steps.with_depend_replaced(step, lapse.depend, elsewhere)
        elif lapse:
            source.add(f"if (step != {lapse.turn}) {{")

        first = len(source.body)
        if isinstance(step, steps.Repeat):
            _open_loop(source, step, script.lapse)
            loop_end = steps.End(step.label)
        elif isinstance(step, (*steps.OF_CUDA, *steps.OF_MPI)):
            libraries.write(step)
        else:
            _step(source, spell, step, in_loop=loop_end is not None)
        places.append(range(first, len(source.body)))

        if step == loop_end:
            loop_end = None
        if lapse and not lapse.depend:
            source.add("}")
    source.add(*filter(None, frees), *reversed(libraries.endings))
    return places
