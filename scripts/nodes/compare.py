"""Compare the dry run with ONNX Runtime on the CPU, on the node tests of the onnx package.

loads    whether each test loads, as it is
shapes   the types, shapes and folded values of the outputs of the tests that run
mutants  whether a test with one thing changed loads and runs, and then the same of its outputs
"""

import argparse
import json
import os
import re
import resource
import signal
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from multiprocessing import Pipe
from pathlib import Path
from random import Random
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime

from cases import Case, frozen, mutants, node_tests

Outcome = str | list[Any]  # The runtime's refusal, or its outputs.


def execute(case: Case, runs: bool) -> Outcome:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        session = onnxruntime.InferenceSession(case.model.SerializeToString(), options)
        return list(session.run(None, case.inputs)) if runs else []
    except Exception as refusal:
        return " ".join(re.sub(r"/\S+:\d+ .*?\) ", "", str(refusal)).split()) or "failed"


def outcomes(cases: list[Case], runs: bool) -> list[Outcome]:
    """The runtime works in a child process, and in a new one after each crash."""
    results: list[Outcome] = []
    while len(results) < len(cases):
        receiver, sender = Pipe(duplex=False)
        if not (child := os.fork()):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            for case in cases[len(results) :]:
                signal.alarm(10)
                sender.send(execute(case, runs))
            os._exit(0)
        sender.close()
        try:
            while len(results) < len(cases):
                results.append(receiver.recv())
        except EOFError:
            results.append("the runtime crashed")
        os.waitpid(child, 0)
    return results


def ask_pack(build: Path, cases: list[Case]) -> Iterator[tuple[list[str], list[Any]]]:
    """The errors that `validate` reports for each case, and what it infers of the outputs."""
    with tempfile.TemporaryDirectory() as work:
        paths = [f"{work}/{index}" for index in range(len(cases))]
        for path, case in zip(paths, cases, strict=True):
            Path(path).mkdir()
            onnx.save(case.model, f"{path}/model.onnx")
        release = ".".join(onnxruntime.__version__.split(".")[:2])
        flags = ["--json", "--no-config", f"--target=ort={release}", "--target=provider=cpu"]
        command = [str(build / "pack"), "validate", *flags, *paths]
        packs = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
        lines = subprocess.check_output([build / "tests/shapes"], input="\n".join(paths), text=True)
    for pack, line in zip(packs["packs"], lines.splitlines(), strict=True):
        errors = [each["message"] for each in pack["diagnostics"] if each["severity"] == "error"]
        yield errors, json.loads(line)


def contradicts(inferred: list[int | None] | None, real: list[int]) -> bool:
    if inferred is None:
        return False
    pairs = zip(inferred, real, strict=False)
    return len(inferred) != len(real) or any(one not in (None, other) for one, other in pairs)


def judge_output(inferred: dict[str, Any], real: Any) -> str:
    dtype = onnx.helper.np_dtype_to_tensor_dtype(real.dtype)
    is_narrow = inferred["dtype"] > onnx.TensorProto.BFLOAT16  # These come back as bytes.
    is_wrong = inferred["dtype"] not in (0, dtype) and not is_narrow
    is_wrong |= contradicts(inferred["shape"], list(real.shape))
    if real.dtype.kind in "iub" and real.size:
        is_wrong |= contradicts(inferred["elements"], real.ravel().tolist())
        is_wrong |= contradicts(inferred["range"], [real.min(), real.max()])
    if is_wrong:
        return "wrong output"
    is_whole = inferred["dtype"] and None not in (inferred["shape"] or [inferred["shape"]])
    return "exact output" if is_whole else "partly unknown output"


def compare(build: Path, cases: list[Case], runs: bool, verbose: bool) -> Counter[str]:
    tally: Counter[str] = Counter()
    for case, real, (errors, outputs) in zip(
        cases, outcomes(cases, runs), ask_pack(build, cases), strict=True
    ):
        if isinstance(real, str):
            findings = [("both refuse", "") if errors else ("missed", real[-300:])]
        elif errors:
            findings = [("false alarm", errors[0])]
        else:
            findings = [("both accept", "")] + [
                (judge_output(one, other), f"{one} for {other.dtype}{list(other.shape)}")
                for one, other in zip(outputs, real, strict=False)
                if isinstance(other, np.ndarray)
            ]
        for verdict, detail in findings:
            tally[verdict] += 1
            is_gap = verdict in ("missed", "partly unknown output")
            if verdict in ("false alarm", "wrong output") or (verbose and is_gap):
                print(f"{verdict}: {case.name} {case.change}: {detail}")
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measures", nargs="+", choices=["loads", "shapes", "mutants"])
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--match", default="", help="only tests whose name has this pattern")
    parser.add_argument("--count", type=int, default=3000, help="of mutants")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="also list misses and unknowns")
    args = parser.parse_args()
    tests = [case for case in node_tests() if re.search(args.match, case.name)]
    has_failed = False
    for measure in args.measures:
        cases = tests
        if measure != "loads":
            cases = [frozen(case) for case in tests]
            runs = [not isinstance(outcome, str) for outcome in outcomes(cases, True)]
            chosen = cases if measure == "shapes" else tests
            cases = [case for case, is_run in zip(chosen, runs, strict=True) if is_run]
        if measure == "mutants":
            cases = mutants(cases, args.count, Random(args.seed))
        tally = compare(args.build, cases, measure != "loads", args.verbose)
        print(f"{measure}: {len(cases)} models:", ", ".join(f"{n} {k}" for k, n in tally.items()))
        if measure != "mutants":
            has_failed |= bool(tally["false alarm"] or tally["wrong output"])
    return int(has_failed)


if __name__ == "__main__":
    raise SystemExit(main())
