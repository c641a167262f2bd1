"""Watches a render's memory from outside, so that the CUDA context and every library count."""

import ctypes
import re
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

from harness.program import Program, Result
from harness.report import MEBIBYTE
from harness.workload import Workload

RENDER_SECONDS = 1  # long enough for several polls
POLL_SECONDS = 0.05


def gpu_bytes_in_use() -> int:
    """On all GPUs and by all processes: in a container, nvidia-smi cannot tell one process from another."""
    command = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return MEBIBYTE * sum(map(int, subprocess.check_output(command, text=True, timeout=30).split()))


@contextmanager
def leaving_free(gpu_bytes: int) -> Iterator[None]:
    """Takes the rest of the first GPU's memory, since Tintype sizes its pool of paths by what is free."""
    driver = ctypes.CDLL("libcuda.so.1")

    def call(name: str, *arguments: object) -> None:
        if code := getattr(driver, name)(*arguments):
            raise RuntimeError(f"{name} failed with code {code}")

    context, block = ctypes.c_void_p(), ctypes.c_void_p()
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    call("cuInit", 0)
    call("cuCtxCreate_v2", ctypes.byref(context), 0, 0)
    try:
        call("cuMemGetInfo_v2", ctypes.byref(free), ctypes.byref(total))
        if free.value > gpu_bytes:
            call("cuMemAlloc_v2", ctypes.byref(block), ctypes.c_size_t(free.value - gpu_bytes))
        yield
    finally:
        call("cuCtxDestroy_v2", context)


def peak_host_bytes(process_id: int) -> int:
    """Zero once the process has ended. getrusage would not do: a child starts with its parent's peak."""
    try:
        match = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process_id}/status").read_text())
    except OSError:
        return 0
    return 1024 * int(match[1]) if match else 0


def render_watched(program: Program, work: Workload, free_gpu_bytes: int) -> Result:
    """Adds `host_bytes` to the program's result and, if it ran on a GPU, `gpu_bytes`."""
    with leaving_free(free_gpu_bytes) if program.device != "cpu" else nullcontext():
        return watch_render(program, work)


def watch_render(program: Program, work: Workload) -> Result:
    on_gpu = program.device != "cpu"
    before = gpu_bytes_in_use() if on_gpu else 0
    host = gpu = 0
    arguments = [*program.render_arguments(work), "--time", str(RENDER_SECONDS)]
    with ThreadPoolExecutor(1) as pool, program.start("render", *arguments) as process:
        result = pool.submit(program.finish, process)
        while not result.done():
            host = max(host, peak_host_bytes(process.pid))
            if on_gpu:
                gpu = max(gpu, gpu_bytes_in_use() - before)
            time.sleep(POLL_SECONDS)
    figures = result.result() | {"host_bytes": host}
    if on_gpu and gpu <= 0:
        raise RuntimeError("nvidia-smi showed no rise in memory during the render")
    return figures | {"gpu_bytes": gpu} if on_gpu else figures
