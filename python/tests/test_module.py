"""The installed module. tests/wheel.sh runs these, with the command on PATH."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import typing
import unittest
from pathlib import Path

import onnx_pack
from onnx_pack import _library, options

EXAMPLE = Path(os.environ["EXAMPLE"])
QUESTION = "What is a pack?"
ANSWER = "A pack is a folder that holds a model, its weights and its tokenizer."
ENDLESS = {"prompt": [QUESTION] * 4000, "ignore_eos": True, "max_tokens": 100}


def command(*arguments):
    return subprocess.run(["pack", *map(str, arguments)], capture_output=True, text=True).stdout


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def copy(self, name="copy"):
        return Path(shutil.copytree(EXAMPLE, name))

    def broken(self):
        pack = self.copy("broken")
        os.truncate(pack / "model.onnx.data", 100)
        return pack


class Results(Case):
    def test_they_are_the_json_of_the_command(self):
        def printed(*arguments):
            return json.loads(command(*arguments, "--json"))

        listed = [item.to_dict() for item in onnx_pack.components(EXAMPLE)]
        self.assertEqual(listed, printed("components", EXAMPLE))
        self.assertEqual(
            onnx_pack.validate(EXAMPLE).to_dict(), printed("validate", EXAMPLE)["packs"][0]
        )
        self.assertEqual(onnx_pack.inspect(EXAMPLE).to_dict(), printed("inspect", EXAMPLE))
        self.assertEqual(
            onnx_pack.tokenize(EXAMPLE, "a\tb", raw=True).to_dict(),
            printed("tokenize", EXAMPLE, "--prompt", "a\tb", "--raw"),
        )

    def test_every_key_is_a_typed_field(self):
        def check(value):
            if isinstance(value, onnx_pack.results.Record):
                declared = typing.get_type_hints(type(value))
                self.assertLessEqual(set(value.to_dict()), set(declared), type(value))
                value = [getattr(value, key) for key in declared]
            for item in value if isinstance(value, list) else []:
                check(item)

        with self.assertLogs("onnx_pack"):
            check(onnx_pack.validate(self.broken()))
        check(onnx_pack.components(EXAMPLE))
        check(onnx_pack.inspect(EXAMPLE, context=16))
        check(onnx_pack.run(EXAMPLE, QUESTION, adapter="brief"))
        check(onnx_pack.run(EXAMPLE, smoke=True))
        check(onnx_pack.diff(EXAMPLE, "broken"))
        check(onnx_pack.explain("abi"))

    def test_every_option_of_the_library_is_a_keyword(self):
        kinds = filter(typing.is_typeddict, vars(options).values())
        keywords = {name for kind in kinds for name in kind.__annotations__}
        names = filter(None, map(_library.lib.pack_options_name, range(1000)))
        self.assertEqual(
            {name.decode() for name in names} - keywords,
            {"option_prefix", "jobs", "containing"},
        )

    def test_a_failed_assertion_prints_the_report(self):
        script = f"import onnx_pack; assert onnx_pack.validate('{self.broken()}').ok"
        ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
        self.assertEqual((ended.returncode, ended.stdout), (1, ""))
        self.assertIn(command("validate", "broken"), ended.stderr)

    def test_the_settings_file_applies(self):
        pack = self.broken()
        Path(".pack.yaml").write_text("ignore: [graph]")
        self.assertIs(onnx_pack.validate(pack).ok, True)
        with self.assertLogs("onnx_pack"):
            found = onnx_pack.validate(pack, no_config=True).diagnostics
        self.assertIn("graph-external-short", [item.rule for item in found])


class WrongCalls(Case):
    def test_a_bad_value_or_path(self):
        for text, call in {
            "absent": lambda: onnx_pack.validate("absent"),
            "unknown rule": lambda: onnx_pack.validate(EXAMPLE, ignore=["abi", "nothing"]),
            "`top_p` takes": lambda: onnx_pack.run(EXAMPLE, QUESTION, top_p=2),
            "NUL": lambda: onnx_pack.validate(f"{EXAMPLE}\0x"),
            "UTF-8": lambda: onnx_pack.tokenize(EXAMPLE, "\ud800"),
        }.items():
            with self.subTest(text), self.assertRaisesRegex(onnx_pack.CallError, text):
                call()

    def test_an_unknown_keyword_or_type(self):
        self.assertRaises(TypeError, onnx_pack.validate, EXAMPLE, max_tokens=1)
        self.assertRaises(TypeError, onnx_pack.validate, None)
        self.assertRaises(TypeError, onnx_pack.run, EXAMPLE, [1])

    def test_a_pack_at_fault(self):
        self.assertRaises(onnx_pack.InvalidPackError, onnx_pack.components, self.folder)
        with self.assertRaisesRegex(onnx_pack.InvalidPackError, "too short"):
            onnx_pack.run(self.broken(), QUESTION)


class Running(Case):
    def test_it_uses_the_onnxruntime_of_the_environment(self):
        self.assertEqual(onnx_pack.run(EXAMPLE, QUESTION).text, ANSWER)
        self.assertIn(f"{sys.prefix}/lib", self.mapped("libonnxruntime.so"))

    def test_it_uses_its_own_libraries(self):
        self.assertTrue(onnx_pack.validate(shutil.make_archive("a", "gztar", EXAMPLE)).ok)
        for name in "libarchive", "libjansson", "libyaml", "libpcre2":
            self.assertIn("/libexec/onnx-pack/", self.mapped(name))

    def mapped(self, name):
        return next(line for line in Path("/proc/self/maps").read_text().split() if name in line)

    def test_tokens_and_an_earlier_result(self):
        first = onnx_pack.run(EXAMPLE, tokens=onnx_pack.tokenize(EXAMPLE, QUESTION).tokens)
        self.assertEqual(onnx_pack.run(EXAMPLE, QUESTION, expect=first.to_dict()).text, ANSWER)
        with self.assertRaisesRegex(onnx_pack.InvalidPackError, "differs") as caught:
            onnx_pack.run(EXAMPLE, QUESTION, expect=first.to_dict(), adapter="brief")
        self.assertEqual(caught.exception.result.text, "A model in a folder.")

    def test_a_comparison_fails_on_lost_agreement(self):
        weights = self.copy() / "model.onnx.data"
        self.assertTrue(onnx_pack.diff(EXAMPLE, "copy", run=True, min_agreement=1).ok)
        weights.write_bytes(bytes(weights.stat().st_size))
        result = onnx_pack.diff(EXAMPLE, "copy", deep=True, run=True, min_agreement=0.5)
        self.assertFalse(result.ok)
        self.assertLess(result.agreement.top1, 0.5)
        self.assertEqual({change.kind for change in result.changes}, {"tensor"})

    def test_a_stream_comes_in_pieces(self):
        stream = onnx_pack.stream(EXAMPLE, [QUESTION, QUESTION])
        pieces = list(stream)
        self.assertGreater(len(pieces), 10)
        self.assertEqual("".join(pieces), f"{ANSWER}\n{ANSWER}")
        self.assertEqual(stream.result.generations[1].finish, "eos")

    def test_a_session_outlives_its_files_and_a_dropped_stream(self):
        with onnx_pack.Session(self.copy()) as session:
            os.remove("copy/model.onnx")
            self.assertTrue(next(session.stream(**ENDLESS)))
            self.assertEqual(session.run(QUESTION).text, ANSWER)
        self.assertRaisesRegex(onnx_pack.CallError, "closed", session.run, QUESTION)

    def test_ctrl_c_from_a_thread_that_the_gil_lets_run(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        self.assertRaises(KeyboardInterrupt, onnx_pack.run, EXAMPLE, **ENDLESS)
        while threading.active_count() > 1:
            time.sleep(0.01)

    def test_a_timeout(self):
        self.assertRaises(TimeoutError, onnx_pack.run, EXAMPLE, timeout=0.05, **ENDLESS)


class Fixing(Case):
    def test_a_patch_is_applied_only_when_asked(self):
        self.copy("m")
        subprocess.run(["sed", "-i", "s/^model:/modle:/", "m/inference_metadata.yaml"], check=True)
        self.assertIn("-modle:\n+model:\n", onnx_pack.fix("m").patch)
        self.assertEqual(onnx_pack.validate("m").fixable, 1)
        result = onnx_pack.fix("m", write=True)
        self.assertTrue(result.ok and result.written)
        self.assertEqual([item.rule for item in result.mended], ["doc-unknown-key"])
        self.assertEqual(onnx_pack.fix("m").patch, "")


class Hook(Case):
    def hook(self, *files):
        hook = [sys.executable, "-m", "onnx_pack.pre_commit", *files]
        return subprocess.run(hook, capture_output=True, text=True)

    def test_it_sees_changed_and_deleted_files(self):
        self.copy("good")
        self.broken()
        git = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a"
        subprocess.run(git, shell=True, check=True)
        self.assertEqual(self.hook("README.md").returncode, 0)
        self.assertIn("graph-external-short", self.hook("broken/model.onnx.data").stdout)
        subprocess.run(["git", "rm", "-q", "good/model.onnx.data"], check=True)
        self.assertIn("good: invalid", self.hook().stdout)
