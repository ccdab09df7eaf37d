"""All that touches the internals of numba or LLVM, so that an upgrade has one place to check."""
