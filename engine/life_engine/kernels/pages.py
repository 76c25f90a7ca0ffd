"""Making the operating system supply memory before it is needed."""

from life_engine.kernels.jit import Bytes, kernel
from life_engine.kernels.vectors import Memory, Value, vector_code

PAGE_BYTES = 4096


@vector_code(Bytes, int)
def _touch(memory: Memory, index: Value) -> None:
    """Swapping 0 for 0 is a write, unlike the idle changes that LLVM turns into reads."""
    zero = index.resize(8).constant(0)
    memory.swap_if(index, zero, zero)


@kernel
def touch_pages(memory: Bytes) -> None:
    """Write to every page and change nothing, even while another thread is filling them."""
    for index in range(0, len(memory), PAGE_BYTES):
        _touch(memory, index)
