"""What make installs, and for which GPUs it builds, with stand-ins for apt-get, nvcc and so on."""

# ruff: noqa: PT009 (unittest, so that the tests need no pytest)

import shutil
import unittest

from harness import SOURCE, Case, setting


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

    def test_only_the_tests_need_cmocka(self):
        self.stand_in("cc", 'read -r line; [ "$line" != "#include <cmocka.h>" ]')
        self.assertEqual(self.check("build").stdout, "")
        self.assertIn("libcmocka-dev", self.check("build", "test").stdout)

    def test_otherwise_names_it(self):
        declined = self.check("build", env={"INSTALL_MISSING": "no"})
        (self.folder / "bin/apt-get").unlink()
        for done in [declined, self.check("build")]:
            self.assertEqual(done.stdout, "")
            self.assertRegex(done.stderr, "please install.*libxxhash-dev")


class Architectures(Case):
    CUDA_12_0 = "50 75 80 86 89 90"
    CUDA_13 = "75 80 86 89 90 100 110 103 120 121"

    def choose(self, gpus, toolkit, cards=""):
        """What is built by an nvcc that knows `toolkit`, for these compute capabilities."""
        nvcc = self.write("bin/nvcc", f"#!/bin/sh\nprintf 'sm_%s\\n' {toolkit}\n", 0o755)
        self.write("bin/nvidia-smi", f"#!/bin/sh\nprintf '%s\\n' {cards}\n", 0o755)
        script = self.write(
            "choose.cmake",
            f"""cmake_minimum_required(VERSION 3.22)
            include("{SOURCE}/cmake/Architectures.cmake")
            mg_choose_architectures(chosen "{nvcc}" {gpus})
            message("${{chosen}}")""",
        )
        done = self.call(setting("CMAKE_COMMAND"), "-P", script, env={"PATH": str(nvcc.parent)})
        return done.stderr.strip()

    def test_all_has_blackwell_where_nvcc_does(self):
        self.assertEqual(self.choose("all", self.CUDA_12_0), "75-real;80-real;90")
        self.assertEqual(self.choose("all", self.CUDA_13), "75-real;80-real;90;100-real;120-real")

    def test_local_is_what_this_machine_needs(self):
        self.assertEqual(self.choose("local", self.CUDA_13, "9.0 12.0 9.0"), "90;120")
        self.assertEqual(self.choose("local", self.CUDA_12_0, "12.0"), "90")
        self.assertEqual(
            self.choose("local", self.CUDA_13, "'Driver version 550.5 mismatch'"), "75-virtual"
        )

    def test_make_builds_for_all_only_what_may_leave(self):
        for goals, gpus in (("demo", "local"), ("demo install", "all"), ("gpu-bundle", "all")):
            plan = self.call("make", "-n", "-C", SOURCE, *goals.split()).stdout
            self.assertIn(f"-DMEGAGRB_GPUS={gpus} ", plan)


if __name__ == "__main__":
    unittest.main()
