"""How LLVM optimises compiled code: each entry once, as a whole program.

Left to itself numba would optimise and assemble every kernel again inside each of its callers, and with settings meant
for long loops over arrays. The loops here make a handful of turns.

Without it, compiling takes 50% longer, and a game between heuristic bots 8%.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler

from kanbansim.compiler.hooks import overriding, require

_INLINING_THRESHOLD = 1000  # four times LLVM's own, since a record's arrays are costly to pass

require(codegen.JITCodeLibrary, "_finalized")


@overriding
class _Library(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


@overriding
class Unassembled(_Library):
    """A kernel's instructions, left for its entry to optimise and assemble."""

    _finalized: bool

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@overriding
class _Whole(_Library):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = "internal"  # no other unit calls this copy of a kernel, so it may be reshaped
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = tuning.loop_interleaving = False
        tuning.slp_vectorization = True
        tuning.inlining_threshold = _INLINING_THRESHOLD
        # With the processor's instructions but not its name, which would have every loop unrolled eight times.
        target = llvm.Target.from_triple(self._codegen._tm.triple)
        machine = target.create_target_machine(cpu="generic", features=self._codegen._tm_features, opt=3)
        passes = llvm.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(self._final_module, passes)


class Pipeline(compiler.Compiler):
    """Numba's compiler, for an entry."""

    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        library = _Whole(target.codegen(), "entry")
        library.enable_object_caching()
        super().__init__(typing, target, library, *others)
