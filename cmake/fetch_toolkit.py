"""Install conda-forge packages into a folder: fetch_toolkit.py FOLDER PACKAGE..."""

import asyncio
import sys

import rattler


async def fetch(folder: str, packages: list[str]) -> None:
    system = rattler.VirtualPackage.detect(rattler.VirtualPackageOverrides.from_env())
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=system)
    await rattler.install(records, target_prefix=folder)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1], sys.argv[2:]))
