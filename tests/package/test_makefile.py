"""What make installs first. PATH holds only stand-ins, so the real apt-get is out of reach."""

# ruff: noqa: PT009 (unittest, so that the tests need no pytest)

import shutil
import unittest

from harness import SOURCE, Case


class Prerequisites(Case):
    def setUp(self):
        super().setUp()
        self.env = {"PATH": str(self.folder / "bin")}
        for name in ["cmake", "c++"]:
            self.stand_in(name, "")
        self.stand_in("id", "echo 0")
        self.stand_in("cc", 'read -r line; [ "$line" != "#include <xxhash.h>" ]')
        self.stand_in("apt-get", 'echo "apt-get $*"')
        self.stand_in("sudo", 'printf "sudo "; "$@"')
        (self.folder / "bin/env").symlink_to(shutil.which("env"))

    def stand_in(self, name, script):
        self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n", 0o755)

    def check(self, *goals, **options):
        return self.call("/bin/sh", SOURCE / "cmake/prerequisites.sh", *goals, **options)

    def test_nothing_is_missing(self):
        self.stand_in("cc", "")
        done = self.check("build")
        self.assertEqual(done.stdout + done.stderr, "")

    def test_installs_what_is_missing_and_says_so(self):
        self.assertRegex(
            self.check("build").stdout,
            r"(?s)installing.*\napt-get install .*recommends libxxhash-dev\n\Z",
        )
        self.stand_in("id", "echo 1000")
        self.assertRegex(
            self.check("build", "test").stdout,
            r"sudo apt-get install .* libxxhash-dev python3 pkg-config git\n",
        )

    def test_otherwise_names_it(self):
        declined = self.check("build", env={"INSTALL_MISSING": "no"})
        (self.folder / "bin/apt-get").unlink()
        for done in [declined, self.check("build")]:
            self.assertEqual(done.stdout, "")
            self.assertRegex(done.stderr, "please install.*libxxhash-dev")


if __name__ == "__main__":
    unittest.main()
