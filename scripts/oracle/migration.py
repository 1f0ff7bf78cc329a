"""Holds `pack fix` against onnx-genai.

usage: migration.py PACK_COMMAND ONNX_GENAI_COMMAND FOLDER...

Migrates a copy of each folder. `onnx-genai show` must load the result, and `pack run` must give the
tokens that it gave before. A pack that is not migrated must have its obstacle named.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

TARGET = ["--target", "onnx-genai=0.1.0.dev6", "--no-config"]


def call(*command: str | Path) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "1"}
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def tokens(pack: str, folder: Path) -> list[int] | None:
    result = call(pack, "run", folder, "--tokens", "4,5,6", "--max-tokens", "8", "--json")
    generations = json.loads(result.stdout).get("generations")
    return list(generations[0]["tokens"]) if generations else None


def judge(pack: str, reader: str, folder: Path) -> tuple[bool, str]:
    before = tokens(pack, folder)
    report = json.loads(call(pack, "fix", folder, *TARGET, "--write", "--json").stdout)
    if report["obstacles"]:
        return True, "named: " + report["obstacles"][0]["message"]
    shown = call(reader, "show", folder)
    if shown.returncode != 0:
        return False, shown.stderr.strip()
    if report["verdict"] != "valid":
        return False, f"loads, but is {report['verdict']}"
    if call(pack, "fix", folder, *TARGET).stdout:
        return False, "a second fix changes it"
    after = tokens(pack, folder)
    return before == after, f"loads; tokens {before}" + (
        "" if before == after else f", now {after}"
    )


def main() -> int:
    pack, reader, *folders = sys.argv[1:]
    failures = 0
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "pack")
            subprocess.run(["cp", "-RL", "--no-preserve=mode", folder, copy], check=True)
            passed, remark = judge(pack, reader, copy)
        failures += not passed
        print("ok  " if passed else "FAIL", f"{Path(folder).name}: {remark}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
