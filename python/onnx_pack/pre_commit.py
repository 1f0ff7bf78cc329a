"""The pre-commit hook. pre-commit passes no deleted file, so this adds them."""

import os
import subprocess
import sys
import sysconfig


def main() -> None:
    staged = ["git", "diff", "--cached", "--no-renames", "--diff-filter=D", "--name-only", "-z"]
    deleted = os.fsdecode(subprocess.check_output(staged)).split("\0")[:-1]
    arguments = [*sys.argv[1:], *(f"./{name}" if name[0] == "-" else name for name in deleted)]
    command = os.path.join(sysconfig.get_path("scripts"), "pack")
    # "." lies in no pack, and stands in where a commit changes no file.
    os.execv(command, [command, "validate", "--containing", ".", *arguments])


if __name__ == "__main__":
    main()
