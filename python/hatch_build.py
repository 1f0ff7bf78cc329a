"""Builds the command and the library with make, and puts them into the wheel."""

import os
import platform
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def platform_tag(bundled: bool) -> str:
    glibc = platform.libc_ver()[1].replace(".", "_")
    return f"{f'manylinux_{glibc}' if bundled else 'linux'}_{platform.machine()}"


class MakeHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build = os.environ.get("PACK_WHEEL_BUILD", "build/wheel")
        # ONNX Runtime is the environment's, so the build neither fetches one nor remembers one.
        settings = [
            f"BUILD={build}",
            "ORT=dlopen",
            "ORT_FETCH=no",
            "ORT_HOME=",
            "PROGRAM_NAME=pack",
        ]
        outer = {key: value for key, value in os.environ.items() if not key.startswith("MAKE")}
        subprocess.run(["make", *settings, "wheel-files"], cwd=self.root, env=outer, check=True)

        files = Path(self.root, build, "wheel-files")
        bundled = (files / "licenses").is_dir()
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag(bundled)}"
        build_data["shared_scripts"][str(files / "bin/pack")] = "pack"
        build_data["shared_data"][str(files / "libexec")] = "libexec"
        if bundled:
            licenses = f"onnx_pack-{self.metadata.version}.dist-info/licenses/bundled"
            build_data["force_include"][str(files / "licenses")] = licenses
