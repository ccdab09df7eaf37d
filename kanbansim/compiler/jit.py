"""The two decorators of compiled code. They lean on numba's internals, which is why its version is pinned.

A `kernel` stays a plain function in Python, and is compiled into each entry that reaches it. An `entry` is one unit
of machine code, cached on disk, that Python and other kernels call by name.

Neither allocates, so neither counts references or needs the GIL. With NUMBA_DISABLE_JIT=1 both are plain Python.
"""

import functools
import gc
import warnings
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import llvmlite.binding
import numba
import numpy as np
from numba.core import cgutils, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin

from kanbansim.compiler import indexing  # noqa: F401 - it registers itself with numba
from kanbansim.compiler.cache import one_at_a_time, use_cache
from kanbansim.compiler.hooks import require
from kanbansim.compiler.optimiser import Pipeline, Unassembled
from kanbansim.compiler.records import dtype_of
from kanbansim.compiler.sources import remember

F = TypeVar("F", bound=Callable[..., Any])

INTERPRETED = bool(numba.config.DISABLE_JIT)
_OPTIONS = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}

_kernels: set[Callable[..., Any]] = set()
_entries: dict[Callable[..., Any], "_Entry"] = {}

# Hashing overflows on purpose, which NumPy reports when a kernel runs as Python.
warnings.filterwarnings("ignore", "overflow", RuntimeWarning, r"kanbansim\.engine\.chance")


def kernel(function: F) -> F:
    @functools.cache
    def compiled(arguments: tuple[Any, ...]) -> Any:
        flags = cpu_target.options.parse_as_flags(compiler.Flags(), _OPTIONS | {"no_cpython_wrapper": True})
        require(flags, "no_compile")
        flags.no_compile = True
        library = Unassembled(cpu_target.target_context.codegen(), function.__qualname__)
        contexts = cpu_target.typing_context, cpu_target.target_context
        return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, library=library)

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = compiled(signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)

    _kernels.add(function)
    teach_numba(function, lambda arguments: compiled(tuple(map(_widened, arguments))).signature, call)
    return function


def entry(function: F) -> F:
    """Its annotations are its signature: records, sequences of records, int, float and bool."""
    if INTERPRETED:
        return function
    remember(function.__module__, function.__code__.co_filename)
    unit = _Entry(function)

    @functools.wraps(function)
    def from_python(*arguments: Any) -> Any:
        return unit.dispatcher(*map(_handed_over, arguments))

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        unit.dispatcher  # noqa: B018 - its symbol must exist before the caller is linked
        kind = context.call_conv.get_function_type(signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, unit.symbol)
        return emit_call(context, builder, callee, signature, values)

    _entries[from_python] = unit
    teach_numba(from_python, lambda _: unit.signature, call)
    return cast(F, from_python)


def address_of(function: Callable[..., Any]) -> int:
    """Where the machine code of an entry starts. This compiles it if need be."""
    return code_address(_entries[function].dispatcher, _entries[function].signature)


def code_address(dispatcher: Any, signature: Any) -> int:
    compiled = dispatcher.overloads[signature.args]
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def teach_numba(function: Callable[..., Any], signature_for: Callable[[Any], Any], emit: Callable[..., Any]) -> None:
    """Let compiled code call `function`: `signature_for` types the arguments, and `emit` writes the instructions."""

    class Typing(templates.AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return signature_for(arguments)

    templates.infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(emit)


def emit_call(context: Any, builder: Any, callee: Any, signature: Any, values: Any) -> Any:
    """Call a function that numba compiled, and pass on any exception."""
    status, result = context.call_conv.call_function(builder, callee, signature.return_type, signature.args, values)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return result


def numba_type(hint: Any) -> Any:
    if get_origin(hint) is Sequence:
        return numba_type(get_args(hint)[0])[::1]
    return _SCALARS.get(hint) or _record_type(dtype_of(hint))


_record_type = functools.cache(numba.from_dtype)


def _handed_over(argument: Any) -> Any:
    """A record as its type and its bare bytes.

    Numba asks a record for its `data`, and NumPy then spells out every field, which takes many times as long as a step
    of the game.
    """
    if not isinstance(argument, np.void):
        return argument
    record: Any = argument
    return SimpleNamespace(_numba_type_=_record_type(record.dtype), data=np.frombuffer(record, np.uint8))


def _widened(argument: Any) -> Any:
    """Each literal or narrower integer would compile the callee again."""
    argument = types.unliteral(argument)
    return types.int64 if isinstance(argument, types.Integer | types.IntEnumMember) else argument


class _Entry:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.symbol = f"{function.__module__}.{function.__qualname__}"
        self._dispatcher: Any = None

    @functools.cached_property
    def signature(self) -> Any:
        *arguments, result = map(numba_type, get_type_hints(self.function).values())
        return result(*arguments)

    @property
    def dispatcher(self) -> Any:
        if self._dispatcher is None:
            with global_compiler_lock:
                self._dispatcher = self._dispatcher or self._load()
        return self._dispatcher

    def _load(self) -> Any:
        for callee in _entries_called(self.function, set()):
            callee.dispatcher  # noqa: B018 - cached code refers to its symbol
        dispatcher = CPUDispatcher(self.function, targetoptions=_OPTIONS | {"nogil": True}, pipeline_class=Pipeline)
        use_cache(dispatcher)
        collecting = gc.isenabled()
        gc.disable()  # the collector's passes over numba's graphs take a fifth of the time
        try:
            with one_at_a_time(dispatcher):
                dispatcher.compile(self.signature)
        finally:
            if collecting:
                gc.enable()
        dispatcher.disable_compile()
        llvmlite.binding.add_symbol(self.symbol, code_address(dispatcher, self.signature))
        return dispatcher


def _entries_called(function: Callable[..., Any], seen: set[Any]) -> Iterator[_Entry]:
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        if callable(callee) and callee not in seen:
            seen.add(callee)
            if callee in _entries:
                yield _entries[callee]
            elif callee in _kernels:
                yield from _entries_called(callee, seen)
