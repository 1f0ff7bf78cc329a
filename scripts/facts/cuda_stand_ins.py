"""Empty stand-ins for NVIDIA's libraries, with which the GPU wheel loads and lists its kernels."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def build(wheel: Path, folder: Path) -> None:
    """Each exports every import that has its version, or none, as a function that returns 0."""
    folder.mkdir(parents=True, exist_ok=True)
    providers = sorted(wheel.rglob("libonnxruntime_providers_*.so"))
    imports = set(re.findall(r" U (?!Provider_)(\w+)@?(\S*)", output("nm", "-D", "-u", *providers)))
    needed = set(re.findall(r"NEEDED\s+(lib(?:cu|nv)\S+)", output("objdump", "-p", *providers)))
    for library in needed:
        names = {name for name, version in imports if version in (library, "")}
        source = "".join(f"long {name}(void) {{ return 0; }}\n" for name in names)
        linker = f"-Wl,-soname,{library},--default-symver"
        compiler = ["cc", "-shared", "-fPIC", linker, "-o", str(folder / library), "-xc", "-"]
        subprocess.run(compiler, input=source, text=True, check=True)
