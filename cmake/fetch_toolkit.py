"""Install conda-forge packages into a folder: fetch_toolkit.py FOLDER PACKAGE..."""

import asyncio
import sys

import rattler


async def fetch(folder: str, packages: list[str]) -> None:
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, target_prefix=folder)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1], sys.argv[2:]))
