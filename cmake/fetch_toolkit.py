"""Install conda-forge packages into a folder: fetch_toolkit.py FOLDER PACKAGE..."""

import asyncio
import os
import sys

import rattler


async def fetch(folder: str, packages: list[str]) -> None:
    system = rattler.VirtualPackage.detect(rattler.VirtualPackageOverrides.from_env())
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=system)
    await rattler.install(records, target_prefix=folder)


if __name__ == "__main__":
    try:
        asyncio.run(fetch(sys.argv[1], sys.argv[2:]))
    except Exception as error:  # rattler's errors share no other base
        print(f"memlane: {error}", file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # on a busy machine, rattler's threads outlast the interpreter's shutdown and crash it
