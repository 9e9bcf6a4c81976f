"""Prints one sentence on this machine, and on the instructions that the libraries choose on it."""

import platform

import numpy as np
import psutil
import threadpoolctl
import torch

from corpuslens_analyses.models.device import real_device

if __name__ == "__main__":
    blas = {one["architecture"] for one in threadpoolctl.threadpool_info() if "architecture" in one}
    numpy = np.lib.introspect.opt_func_info("^exp$", "float32")["exp"]["ff"]["current"]
    print(
        f"{platform.system()} {platform.machine()}, {psutil.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, Python {platform.python_version()}, "
        f"models on {real_device('auto')}, torch with {torch.backends.cpu.get_cpu_capability()}, "
        f"OpenBLAS with {' and '.join(sorted(blas))}, numpy with {numpy}."
    )
