"""Installs packages from conda-forge. Usage: conda_install.py PREFIX CACHE SPEC..."""

import asyncio
import os
import sys
import traceback

import rattler


async def install(prefix, cache, *specs):
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], list(specs), virtual_packages=system)
    await rattler.install(records, prefix, cache_dir=cache, show_progress=False)


# The thread of rattler's that delivers a result wakes this one before it has left the interpreter.
# If Python shuts down meanwhile, that thread crashes in PyGILState_Release. So rattler has a
# process of its own, which ends without a shutdown.
try:
    asyncio.run(install(*sys.argv[1:]))
except BaseException:
    traceback.print_exc()
    os._exit(1)
os._exit(0)
