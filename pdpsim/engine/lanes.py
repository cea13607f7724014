"""Loops that work on several neighbouring numbers at once.

A function marked `@vectorised` reads like ordinary Python, but it runs only while a kernel is being
compiled: its arguments are stand-ins, and each operation on them adds one instruction to the
kernel. So it loops with `each`, chooses with `where` or `when`, and adds up with `Total`.
What would not work as it does in Python is refused: see `misuse`. Only the engine imports this.

An array that is wrapped in `Copies` has several copies of each value: one for each of some patterns
or seeds. The same code then works on all the copies at once, and each gets the bits it would alone.

The instructions are LLVM's portable ones, and are never reordered. A result therefore does not
depend on which copy of a loop worked it out, or on the width of the processor's registers.
"""

import functools
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Annotated, Any, NamedTuple, Self, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from pdpsim.engine import misuse

F = TypeVar("F", bound=Callable[..., Any])
Number = Any
"""A `Lanes` or a Python constant. It is used as if it were a float or an int."""
Count = Annotated[Any, int]
"""A `Number` that is whole."""

_FLOAT, _INT, _LANE, _FLAG = ir.DoubleType(), ir.IntType(64), ir.IntType(32), ir.IntType(1)
# LLVM's own unrolling and hoisting slow both the compiling and the short loops of small networks.
_LOOP_HINTS = "llvm.loop.disable_nonforced", "llvm.licm.disable"
_builder: ContextVar[Any] = ContextVar("builder")
_copies: ContextVar[int] = ContextVar("copies")
COPIES = 8
NUMPY: dict[Any, Callable[..., Number]] = {}
"""What each of NumPy's functions does to lanes. `functions` fills it."""


class Copies(NamedTuple):
    values: Any
    """A row of COPIES numbers in the place of each number."""


def _operator(on_floats: str, on_ints: str, *symbol: str) -> Callable[[Number, Number], Number]:
    def apply(left: Number, right: Number) -> Number:
        left, right = _alike(left, right)
        emit = getattr(_builder.get(), on_floats if left.kind == _FLOAT else on_ints)
        factors = (left, right) if on_floats == "fmul" and left.kind == _FLOAT else None
        return Lanes(emit(*symbol, left.code, right.code), left.copies, factors)

    return apply


_add = _operator("fadd", "add")


class Lanes:
    """One number or several, as the kernel will have them. A single one spreads to fit."""

    def __init__(
        self, code: Any, copies: int = 1, factors: tuple["Lanes", "Lanes"] | None = None
    ) -> None:
        self._code, self.copies, self.factors, self.scope = code, copies, factors, misuse.scope()
        self.width: int = getattr(code.type, "count", 1) // copies
        self.kind = getattr(code.type, "element", code.type)

    @property
    def code(self) -> Any:
        misuse.check_open(self.scope)
        return self._code

    def __array_ufunc__(self, ufunc: Any, method: str, *numbers: Number) -> Number:
        return self.__array_function__(ufunc, (), numbers, {})

    def __array_function__(self, function: Any, kinds: Any, numbers: Any, options: Any) -> Number:
        if function not in NUMPY:
            raise misuse.MisuseError(f"a kernel cannot use numpy.{function.__name__}")
        return NUMPY[function](*numbers)

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Strip):
            return other + self
        for product, rest in (other, self), (self, other):
            if factors := getattr(product, "factors", None):  # One instruction, where there is one.
                return intrinsic("fmuladd", *factors, rest)
        return _add(self, other)

    def __rsub__(self, other: Number) -> Number:
        return _lanes(other) - self

    def __rtruediv__(self, other: Number) -> Number:
        return _lanes(other) / self

    def __neg__(self) -> Number:
        return self * -1

    def __iter__(self) -> Iterator["Lanes"]:
        return (self.picked([lane]) for lane in range(self.width))

    def __bool__(self) -> bool:
        raise misuse.MisuseError(
            "this value is known only when the kernel runs: use where() or when()"
        )

    __radd__ = __add__
    __sub__ = _operator("fsub", "sub")
    __mul__ = __rmul__ = _operator("fmul", "mul")
    __truediv__ = _operator("fdiv", "sdiv")
    __and__ = _operator("", "and_")
    __lt__ = _operator("fcmp_ordered", "icmp_signed", "<")
    __le__ = _operator("fcmp_ordered", "icmp_signed", "<=")
    __gt__ = _operator("fcmp_ordered", "icmp_signed", ">")
    __ge__ = _operator("fcmp_ordered", "icmp_signed", ">=")
    __eq__ = _operator("fcmp_ordered", "icmp_signed", "==")
    __ne__ = _operator("fcmp_unordered", "icmp_signed", "!=")

    def as_kind(self, kind: Any) -> "Lanes":
        builder, is_flag = _builder.get(), self.kind == _FLAG
        if kind == self.kind:
            return self
        if kind == _FLOAT:
            convert = builder.uitofp if is_flag else builder.sitofp
        elif self.kind == _FLOAT:
            convert = builder.fptosi
        elif kind.width < self.kind.width:
            convert = builder.trunc
        else:
            convert = builder.zext if is_flag else builder.sext
        return Lanes(convert(self.code, _type(kind, self.width * self.copies)), self.copies)

    def picked(self, lanes: Sequence[int], more: "Lanes | None" = None) -> "Lanes":
        """Some lanes of these, which are followed by those of `more` or else by zeros."""
        copies = range(self.copies)
        order = [lane * self.copies + copy for lane in lanes for copy in copies]
        return Lanes(self._shuffled(order, more), self.copies)

    def copied(self, copies: int) -> "Lanes":
        if copies == self.copies:
            return self
        if copies == 1:
            raise misuse.MisuseError("values that differ between copies cannot go where one must")
        return Lanes(self._shuffled([k // copies for k in range(self.width * copies)]), copies)

    def each_copy(self) -> list["Lanes"]:
        """Of a single lane."""
        return [Lanes(self._shuffled([copy])) for copy in range(self.copies)]

    def _shuffled(self, order: Sequence[int], more: "Lanes | None" = None) -> Any:
        builder, code = _builder.get(), self.code
        if self.width * self.copies == 1:
            code = builder.insert_element(ir.VectorType(self.kind, 1)(None), code, _LANE(0))
        if len(order) == 1:
            return builder.extract_element(code, _LANE(order[0]))
        after = code.type(None) if more is None else more.code
        return builder.shuffle_vector(code, after, ir.VectorType(_LANE, len(order))(list(order)))

    def spread(self, width: int) -> "Lanes":
        return self if self.width == width else self.picked([0] * width)

    def padded(self, width: int) -> "Lanes":
        if self.width == width:
            return self
        if self.factors:
            product: Lanes = self.factors[0].padded(width) * self.factors[1].padded(width)
            return product
        return self.picked([min(lane, self.width) for lane in range(width)])


def _type(kind: Any, width: int) -> Any:
    return kind if width == 1 else ir.VectorType(kind, width)


def _lanes(number: Number) -> Lanes:
    if isinstance(number, Lanes):
        return number
    if isinstance(number, Total):
        raise misuse.MisuseError("a Total is not a number: take its sum or its lanes")
    return Lanes(_FLOAT(number) if isinstance(number, float) else _INT(int(number)))


def _alike(*numbers: Number) -> list[Lanes]:
    values = [_lanes(number) for number in numbers]
    kinds, width = {value.kind for value in values}, max(value.width for value in values)
    kind = _FLOAT if _FLOAT in kinds else _INT if len(kinds) > 1 else values[0].kind
    copies = max(value.copies for value in values)
    return [value.as_kind(kind).copied(copies).spread(width) for value in values]


def intrinsic(name: str, *numbers: Number) -> Number:
    """One of LLVM's own functions of floats, such as "sqrt"."""
    terms = _alike(*numbers)
    kind, width = terms[0].code.type, terms[0].width * terms[0].copies
    builder, signature = _builder.get(), ir.FunctionType(kind, [kind] * len(terms))
    name = f"llvm.{name}.{f'v{width}' if width > 1 else ''}f64"
    function = cgutils.get_or_insert_function(builder.module, signature, name)
    return Lanes(builder.call(function, [term.code for term in terms]), terms[0].copies)


class Strip:
    """Some neighbouring indices. An array gives or takes a lane for each."""

    def __init__(self, start: Number, width: int, base: Number = None, shift: int = 0) -> None:
        self.start, self.width = start, width
        self.base, self.shift = start if base is None else base, shift
        """It starts a constant `shift` after `base`, which shows when two strips overlap."""

    def __add__(self, offset: Number) -> "Strip":
        if isinstance(offset, int):
            return Strip(self.start + offset, self.width, self.base, self.shift + offset)
        return Strip(self.start + offset, self.width)

    def __sub__(self, offset: Number) -> "Strip":
        return self.__add__(-offset)

    def __iter__(self) -> Iterator[Number]:
        return (self.start + lane for lane in range(self.width))


class Total:
    """A running sum for each lane. A narrower term goes to the first lanes."""

    def __init__(self, start: Number = None) -> None:
        start = _lanes(0.0).spread(4) if start is None else _lanes(start)
        start = start.copied(_copies.get()) if start.kind == _FLOAT else start
        self._cell = cgutils.alloca_once(_builder.get(), start.code.type)
        _builder.get().store(start.code, self._cell)
        self._scope, self._width, self._copies = misuse.scope(), start.width, start.copies

    def __iadd__(self, term: Number) -> Self:
        self._note(writes=True)
        lanes = Lanes(_builder.get().load(self._cell), self._copies)
        _builder.get().store((lanes + _lanes(term).padded(lanes.width)).code, self._cell)
        return self

    @property
    def lanes(self) -> Number:
        self._note(writes=False)
        return Lanes(_builder.get().load(self._cell), self._copies)

    def _note(self, *, writes: bool) -> None:
        if self._width > 1:
            misuse.note_total(self, self._scope, writes=writes)

    @property
    def sum(self) -> Number:
        return sums([self])


def side_by_side(numbers: Sequence[Lanes]) -> Number:
    if numbers[0].copies > 1 and len(numbers) > 1:
        halves = numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]
        left, right = map(side_by_side, halves)
        return left.picked(range(len(numbers)), right)
    code = numbers[0].spread(len(numbers)).code
    for lane, number in enumerate(numbers[1:], 1):
        code = _builder.get().insert_element(code, number.code, _LANE(lane))
    return Lanes(code, numbers[0].copies)


def as_copies(numbers: Sequence[Number]) -> Number:
    """One lane, with each of these numbers as a copy."""
    return Lanes(side_by_side(numbers).code, len(numbers))


def sums(totals: Sequence[Total]) -> Number:
    """The sum of each of up to four totals, side by side. All are added up in the same order."""
    a, b, c, d = ([total.lanes for total in totals] * 4)[:4]
    ab, cd = (x.picked([0, 4, 2, 6], y) + x.picked([1, 5, 3, 7], y) for x, y in ((a, b), (c, d)))
    return (ab.picked([0, 1, 4, 5], cd) + ab.picked([2, 3, 6, 7], cd)).picked(range(len(totals)))


def each(start: Number, stop: Number, widths: Sequence[int] = (4, 2, 1)) -> Iterator[Any]:
    """Like `range`, but in strips: as many as fit of each width in turn."""
    position = Total(start)
    for wider, width in zip((0, *widths), widths, strict=False):
        end = stop - width
        only_one_fits = wider == 2 * width
        with when(position.lanes <= end) if only_one_fits else _while(position, operator.le, end):
            misuse.scope().width = width
            yield Strip(position.lanes, width)
            position += width


def one_by_one(start: Number, stop: Number) -> Iterator[Number]:
    return (strip.start for strip in each(start, stop, [1]))


def those(start: Number, stop: Number, test: Callable[[Any], Number]) -> Iterator[Any]:
    """The indices that pass a test, as strips of one. 64 are tested at a time, with no branch."""
    builder, first = _builder.get(), Total(start)
    with _while(first, operator.lt, stop):
        passed = Total(0)  # One bit for each index.
        for k in each(0, where(first.lanes + 64 < stop, 64, stop - first.lanes)):
            bits = builder.bitcast(test(k + first.lanes).code, ir.IntType(k.width))
            passed += Lanes(builder.shl(builder.zext(bits, _INT), k.start.code))
        with _while(passed, operator.ne, 0):
            bits = passed.lanes
            yield Strip(first.lanes + Lanes(builder.cttz(bits.code, _FLAG(1))), 1)
            passed += (bits & (bits - 1)) - bits
        first += 64


@contextmanager
def _while(
    total: Total, compare: Callable[[Number, Number], Number], limit: Number
) -> Iterator[None]:
    builder = _builder.get()
    test, body, done = (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    builder.cbranch(compare(total.lanes, limit).code, body, done)
    builder.position_at_end(body)
    with misuse.watching():
        yield
    hints = ir.MDValue(builder.module, [], name=str(len(builder.module.metadata)))
    hints.operands = (hints, *(builder.module.add_metadata([hint]) for hint in _LOOP_HINTS))
    builder.branch(test).set_metadata("llvm.loop", hints)
    builder.position_at_end(done)


def where(condition: Number, then: Number, otherwise: Number) -> Number:
    then, otherwise = _alike(then, otherwise)
    if condition.width * condition.copies > 1:
        copies, width = max(then.copies, condition.copies), max(then.width, condition.width)
        condition, then, otherwise = (
            value.copied(copies).spread(width) for value in (condition, then, otherwise)
        )
    return Lanes(_builder.get().select(condition.code, then.code, otherwise.code), then.copies)


@contextmanager
def on_copies() -> Iterator[None]:
    """Around code that works on arrays of `Copies`."""
    _copies.set(COPIES)
    yield
    _copies.set(1)


@contextmanager
def when(condition: Number) -> Iterator[None]:
    with _builder.get().if_then(_lanes(condition).as_kind(_FLAG).code), misuse.watching():
        yield


class _Array:
    """Stands in for a C-ordered array. The last index may be a strip."""

    def __init__(self, context: Any, kind: Any, code: Any, copies: int = 1) -> None:
        if kind.layout != "C":
            raise TypeError("the kernels take only contiguous arrays")
        array = context.make_array(kind)(context, _builder.get(), code)
        self._context, self._data, self._item = context, array.data, kind.dtype
        self._kind = context.get_data_type(kind.dtype)
        self.shape = [Lanes(size) for size in cgutils.unpack_tuple(_builder.get(), array.shape)]
        self.size, self._copies = Lanes(array.nitems), copies
        if copies > 1:
            self.shape, self.size = self.shape[:1], self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Strip) and index.width > 1 and self._copies < _copies.get():
            # The processor spreads a number as it loads it, sooner than it could afterward.
            return side_by_side([self[k].copied(_copies.get()) for k in index])
        address, _ = self._address(index, writes=False)
        if isinstance(self._item, types.Record):
            return _stand_in(self._context, self._item, address)
        return Lanes(_builder.get().load(address, align=1), self._copies)

    def __setitem__(self, index: Any, value: Number) -> None:
        address, width = self._address(index, writes=True)
        stored = _lanes(value).as_kind(self._kind).copied(self._copies).spread(width)
        _builder.get().store(stored.code, address, align=1)

    def _address(self, index: Any, *, writes: bool) -> tuple[Any, int]:
        builder, offset, width = _builder.get(), _lanes(0), 1
        indices = index if isinstance(index, tuple) else (index,)
        for along, size in zip(indices, self.shape, strict=True):
            start, width = (along.start, along.width) if isinstance(along, Strip) else (along, 1)
            if width > 1:
                misuse.note_access(self, along.base.code, along.shift, writes=writes)
            if self._context.enable_boundscheck:
                for end in start, start + (width - 1):
                    cgutils.do_boundscheck(self._context, builder, _lanes(end).code, size.code)
            offset = offset * size + start
        address = builder.gep(self._data, [(offset * self._copies).code])
        return builder.bitcast(address, _type(self._kind, width * self._copies).as_pointer()), width


def _stand_in(context: Any, kind: Any, code: Any) -> Any:
    builder = _builder.get()
    if isinstance(kind, types.NoneType):  # So `is None` chooses what is compiled.
        return None
    if isinstance(kind, types.Array):
        return _Array(context, kind, code)
    if isinstance(kind, types.BaseNamedTuple) and kind.instance_class is Copies:
        return _Array(context, kind[0], builder.extract_value(code, 0), COPIES)
    if isinstance(kind, types.BaseNamedTuple):
        parts = zip(kind, cgutils.unpack_tuple(builder, code), strict=True)
        return kind.instance_class(*(_stand_in(context, *part) for part in parts))
    if isinstance(kind, types.Record):  # Its fields are read once, and cannot be set.
        read = context.get_getattr
        fields = {
            name: read(kind, name)(context, builder, kind, code, name) for name in kind.fields
        }
        return SimpleNamespace(**{name: Lanes(field) for name, field in fields.items()})
    return Lanes(code)


def vectorised(function: F) -> F:
    """A part of a kernel that is written in lanes. It returns a Number, a Count or None."""
    results = {None: types.none, Number: types.float64, Count: types.int64}
    result = results[function.__annotations__["return"]]
    type_callable(function)(lambda context: functools.wraps(function)(lambda *kinds: result))

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        _builder.set(builder)
        _copies.set(1)
        arguments = zip(signature.args, codes, strict=True)
        with misuse.tracing():
            value = function(*(_stand_in(context, *argument) for argument in arguments))
            return context.get_dummy_value() if value is None else _lanes(value).code

    lower_builtin(function, types.VarArg(types.Any))(emit)
    return function
