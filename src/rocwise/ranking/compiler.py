"""The one home of numba and its options.

Import a module of kernels only after `jit_policy.worth_compiling` agrees. The cache is checked
against the file of the kernel that is called, so keep a kernel and its helpers in one file.
"""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import intrinsic
from numba.misc.appdirs import user_cache_dir

from rocwise.ranking import background
from rocwise.ranking.jit_policy import NotCompiledError, may_decline

# glibc hands freed blocks back to the system, and so faults every page in again on each call,
# until it has seen a block of their size freed. This one is the largest that it learns from.
np.empty(2**25 - 2**16, np.uint8)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a loop for each set of types. It releases the GIL, so `threads.each` can run it.

    Within `jit_policy.IfCompiled`, code that is not in the cache is left to another process.
    numba's own thread pools are not used, since some abort when entered from two threads or
    after a fork. ``fastmath`` stays off: it would reorder sums and assume finite scores.
    """
    compiled: Any = numba.njit(function, nogil=True, error_model="numpy")
    compiled._cache = KernelCache(function)
    return compiled


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a small helper into the kernels that call it."""
    return numba.njit(function, error_model="numpy", forceinline=True)


def _instruction(function: Callable[..., Any]) -> Callable[..., Any]:
    """Define in LLVM's terms what numba has no word for."""
    return intrinsic(function)


@_instruction
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """In a kernel, say that ``array[index]`` will soon be written. It may lie beyond the end."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        write, keep, is_data = (cgutils.int32_t(flag) for flag in (1, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[write.type] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, write, keep, is_data])
        return context.get_dummy_value()

    return numba.void(array, index), generate


@_instruction
def below_in_eight(_: Any, array: Any, start: Any, value: Any) -> Any:
    """In a kernel, count ``array[start:start + 8] < value`` at once. All must be uint64."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        eight = ir.VectorType(arguments[2].type, 8)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), eight.as_pointer())
        values = eight(None)
        for lane in range(8):
            values = builder.insert_element(values, arguments[2], cgutils.int32_t(lane))
        below = builder.icmp_unsigned("<", builder.load(address, align=8), values)
        return builder.ctpop(builder.zext(builder.bitcast(below, ir.IntType(8)), eight.element))

    return numba.uint64(array, numba.uint64, numba.uint64), generate


class KernelCache(NullCache):
    """Compiled kernels on disk, each in one file with a checksum of its source and target.

    numba's own cache numbers its files in an index, which it writes first and without a lock, so
    a race or a failed write can leave the code for one type serving another. It also probes
    folders with `tempfile`, which on Windows retries a read-only one for hours. Here there is no
    index and no probe, and whatever goes wrong only means compiling again.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name, self._source = function.__qualname__, Path(function.__code__.co_filename)
        self._module, self._version = function.__module__, b""
        with suppress(OSError):  # read now: an upgrade may replace the file while this code runs
            versions = f"{numba.__version__} {np.__version__}"
            self._version = versions.encode() + sha256(self._source.read_bytes()).digest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        paths = self._paths(signature, context)
        for path in paths:
            with suppress(Exception):
                stored = path.read_bytes()
                if stored[:32] == self._checksum(path, code := stored[32:]):
                    context.refresh()
                    return CompileResult._rebuild(context, *pickle.loads(code))
        if may_decline.get():
            background.order((self._module, self._name), signature, paths)
            raise NotCompiledError
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        for path in self._paths(signature, result.target_context):
            draft = path.with_name(f"{os.urandom(8).hex()}.part")
            with suppress(Exception):
                code = dumps(result._reduce())
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    draft.write_bytes(self._checksum(path, code) + code)
                    draft.replace(path)
                    return
                finally:
                    draft.unlink(missing_ok=True)

    def _checksum(self, path: Path, code: bytes) -> bytes:
        return sha256(self._version + path.name.encode() + code).digest()

    def _paths(self, signature: Any, context: Any) -> list[Path]:
        """Name the file for these argument types on this machine, in each folder to be tried."""
        if not self._version:
            return []
        purpose = self._source, signature, sys.version, context.codegen().magic_tuple()
        name = f"{self._name}-{sha256(ascii(purpose).encode()).hexdigest()[:32]}.kernel"
        usual = [self._source.parent / "__pycache__", user_cache_dir("rocwise", appauthor=False)]
        chosen = numba.config.CACHE_DIR  # type: ignore[attr-defined]
        return [Path(folder, name).absolute() for folder in ([chosen] if chosen else usual)]
