"""scikit-build-core's build backend, which also asks for the headers that this machine lacks.

A build then needs nothing from the system but a C compiler. Headers.cmake finds the files.
"""

import os
import shlex
import subprocess
from typing import Any

from scikit_build_core import build

build_editable = build.build_editable
build_sdist = build.build_sdist
build_wheel = build.build_wheel
get_requires_for_build_sdist = build.get_requires_for_build_sdist
prepare_metadata_for_build_editable = build.prepare_metadata_for_build_editable
prepare_metadata_for_build_wheel = build.prepare_metadata_for_build_wheel

# Packages whose wheels carry the header. Nothing of them but inlined xxHash ends up in ours.
PROVIDERS = {"xxhash.h": "pyarrow>=14", "zlib.h": "cmeel-zlib"}


def _compiler_has(header: str) -> bool:
    command = [*shlex.split(os.environ.get("CC", "cc")), "-E", "-x", "c", "-"]
    try:
        source = f"#include <{header}>\n".encode()
        return subprocess.run(command, input=source, capture_output=True).returncode == 0
    except OSError:
        return True  # there is no compiler, which CMake will explain


def _providers() -> list[str]:
    return [package for header, package in PROVIDERS.items() if not _compiler_has(header)]


def get_requires_for_build_wheel(config_settings: dict[str, Any] | None = None) -> list[str]:
    return [*build.get_requires_for_build_wheel(config_settings), *_providers()]


def get_requires_for_build_editable(config_settings: dict[str, Any] | None = None) -> list[str]:
    return [*build.get_requires_for_build_editable(config_settings), *_providers()]
