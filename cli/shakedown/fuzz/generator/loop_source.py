"""Writes a loop as C, and deals its clauses to its directives."""

from __future__ import annotations

from dataclasses import replace

from . import loop_effects
from .loop_effects import Code
from .loop_nest import Nest
from .loop_planting import Lapse
from .loops import Loop, Store
from .source import Source

# The call, the table and the temporary each hand on the cell as they got it.
SCRAMBLE = """\
#pragma omp declare target
__attribute__((noinline)) static void scramble(int *value) { *value ^= 21; }
#pragma omp end declare target"""
NO_LAPSE = Lapse("")


def _outer_directives(loop: Loop) -> list[list[str]]:
    words = ["target", *loop.construct.split(), *(["simd"] if loop.simd else [])]
    cut = {"": len(words), "target": 1, "team": 2}[loop.split]
    return [part for part in (words[:cut], words[cut:]) if part]


def _tuning(loop: Loop, words: list[str]) -> list[str]:
    modifier = f"{loop.modifier}: " if loop.modifier else ""
    chunk = f", {loop.chunk}" if loop.chunk else ""
    clauses = (
        ("teams", loop.num_teams, f"num_teams({loop.num_teams})"),
        ("teams", loop.thread_limit, f"thread_limit({loop.thread_limit})"),
        ("distribute", loop.dist_schedule, f"dist_schedule(static, {loop.dist_schedule})"),
        ("parallel", loop.num_threads, f"num_threads({loop.num_threads})"),
        ("parallel", loop.serial, "if(parallel: 0)"),
        ("for", loop.schedule, f"schedule({modifier}{loop.schedule}{chunk})"),
        ("simd", loop.simdlen, f"simdlen({loop.simdlen})"),
    )
    return [clause for leaf, wanted, clause in clauses if wanted and leaf in words]


def _takes(words: list[str], code: Code) -> bool:
    if code.clause.startswith("reduction"):
        return bool({"teams", "for", "simd", "loop"} & {*words})
    return bool(code.clause and {"distribute", "for", "simd"} & {*words})


def _write_outer_directives(source: Source, loop: Loop, codes: list[Code], lapse: Lapse) -> None:
    directives = _outer_directives(loop)
    is_private = loop.private and lapse.missing != "private"
    for words in directives:
        clauses = _tuning(loop, words) + [code.clause for code in codes if _takes(words, code)]
        if words is directives[0]:
            # On a combined construct, a data-sharing clause implies the map.
            mapped = [name for code in codes for name in code.mapped]
            mapped += [code.in_clause for code in codes if code.clause and not _takes(words, code)]
            mapped += ["temporary"] if lapse.missing == "private" else []
            clauses.append(f"map(tofrom: {', '.join(dict.fromkeys(mapped))})" if mapped else "")
            clauses.append("firstprivate(table)" if loop.firstprivate else "")
        if words is directives[-1]:
            clauses.append(f"collapse({loop.nest + 1})" if loop.collapse else "")
            clauses.append("order(concurrent)" if loop.concurrent else "")
            clauses.append("private(temporary)" if is_private and not loop.inner else "")
        source.pragma(*words, *clauses)


def _write_inner_directives(source: Source, nest: Nest, codes: list[Code], lapse: Lapse) -> None:
    loop = nest.loop
    is_private = loop.private and lapse.missing != "private"
    sharing = [code.clause for code in codes] + ["private(temporary)" if is_private else ""]
    if loop.inner != "barrier":
        source.pragma(loop.inner, *_tuning(loop, loop.inner.split()), *sharing)
        return
    source.add(f"int mirror[{nest.width}];")
    source.pragma("parallel", *_tuning(loop, ["parallel"]), *sharing)
    source.add("{")
    source.pragma("for nowait")
    source.add(f"for (int j = 0; j < {nest.width}; j++)", f"    mirror[{nest.width - 1} - j] = j;")
    if lapse.missing == "barrier":
        source.mark_last_line()
    else:
        source.pragma("barrier")
    source.pragma("for", *_tuning(loop, ["for"]))


def _write_cell(source: Source, nest: Nest, lapse: Lapse) -> None:
    loop = nest.loop
    column = "mirror[j]" if loop.inner == "barrier" else "j"
    # A race may spoil an index, and a wild store could crash or hang the program.
    if lapse.missing == "barrier":
        column = f"(int)((unsigned){column} % {nest.width})"
    source.add(f"int cell = {nest.cell(column)};")
    if loop.private:
        source.add("temporary = cell + 1;")
    if lapse.missing == "private":
        source.mark_last_line()
    if loop.call:
        source.define(SCRAMBLE)
        source.add("scramble(&cell);", "cell ^= 21;")
    if loop.firstprivate:
        source.add("cell += table[cell % 4] - cell % 4 - 1;")
    if loop.private:
        source.add("cell = 2 * cell + 1 - temporary;")
    if lapse.missing == "private":
        source.add(f"cell = (unsigned)cell % {max(nest.cells(), default=0) + 1};")


def _with_lapse(code: Code, nest: Nest, lapse: Lapse) -> Code:
    if lapse.missing == "reduction":
        return replace(code, clause="", mapped=[code.in_clause])
    if lapse.missing == "atomic":
        return replace(code, statements=[line for line in code.statements if line[0] != "#"])
    (name,) = code.mapped
    neighbour = f"(cell + {nest.cells_to_next_row}) % {code.sums[name][0]}"
    return replace(code, statements=[f"{name}[cell] += {name}[{neighbour}] + cell;"])


def write(source: Source, loop: Loop, lapse: Lapse = NO_LAPSE) -> None:
    """Marks the lines of a lapse."""
    nest = Nest(loop)
    cells = nest.cells()
    effects = zip(loop.effects or [Store()], "xyz")
    codes = [loop_effects.code(effect, name, cells) for effect, name in effects]
    if lapse.effect >= 0:
        codes[lapse.effect] = _with_lapse(codes[lapse.effect], nest, lapse)
    for code in codes:
        source.add(*code.declarations)
    if loop.variable_bound:
        source.add(f"{loop.index} bound = {nest.bound};")
    if loop.firstprivate:
        source.add("int table[4] = {1, 2, 3, 4};")
    if loop.private:
        source.add("int temporary = 0;")

    depth = source.depth
    _write_outer_directives(source, loop, codes, lapse)
    for level, header in enumerate(nest.headers()):
        if level == 1 and loop.inner:
            _write_inner_directives(source, nest, codes, lapse)
        source.add(header + " {")
    _write_cell(source, nest, lapse)
    for number, code in enumerate(codes):
        for statement in code.statements:
            source.add(statement)
            if number == lapse.effect:
                source.mark_last_line()
    source.add(*["}"] * (source.depth - depth))

    for code in codes:
        for expression, answer in code.values.items():
            source.add(f'expect("{expression}", {expression}, {answer});')
        for array, (length, answer) in code.sums.items():
            source.expect_sum(array, 0, length, answer)
