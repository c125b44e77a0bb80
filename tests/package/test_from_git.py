"""Clones the committed tree, installs it with make, removes the clone, and does the main job."""

# ruff: noqa: PT009 (unittest, so that the tests need no pytest)

import shutil
import unittest

from harness import SOURCE, setting
from installation import InstallationCase


@unittest.skipUnless((SOURCE / ".git").exists() and shutil.which("git"), "not a git checkout")
class FromGit(InstallationCase):
    def test_make_demo_and_install(self):
        self.call("git", "clone", "--quiet", "--depth=1", SOURCE.as_uri(), "clone")
        options = "-DMEGAGRB_CUDA=OFF -DMEGAGRB_TESTS=OFF -DCMAKE_BUILD_TYPE=Debug"
        for name in ["GRAPHBLAS_LIBRARY", "GRAPHBLAS_INCLUDE_DIR"]:
            options += f" '-D{name}={setting(name)}'"
        prefix = self.folder / "prefix"
        done = self.call(
            "make",
            "-C",
            "clone",
            "demo",
            "install",
            f"PREFIX={prefix}",
            f"CMAKE_OPTIONS={options}",
            "INSTALL_MISSING=no",
            "DEMO_GRAPH=kron:10",
            timeout=500,
        )
        self.assertEqual(done.stdout.count("check        passed"), 2)
        self.assertRegex(done.stdout, r"\nPageRank( +[\d.]+ ms){2} +[\d.]+x")
        shutil.rmtree(self.folder / "clone")
        self.check_main_job(prefix, simulator=None)


if __name__ == "__main__":
    unittest.main()
