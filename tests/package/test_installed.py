"""Installed prefixes, the tarball and the .deb, and the ways to link with them."""

# ruff: noqa: PT009 (unittest, so that the tests need no pytest)

import shlex
import shutil
import unittest
from pathlib import Path

from harness import BUILD, BY_HANDLE, CLIENT_OUTPUT, CLIENT_PRODUCTS, SOURCE, setting
from installation import SIMULATOR, InstallationCase, library_folder

CONSUMER = SOURCE / "tests/package/consumer"
DEVICE = {"MEGAGRB_MODE": "always", "MEGAGRB_BACKEND": "sim", "MEGAGRB_REPORT": "report.json"}


class Prefix(InstallationCase):
    def install(self, name):
        """Installs in one place and moves the result to another."""
        first = self.folder / "first"
        self.call(setting("CMAKE_COMMAND"), "--install", BUILD, "--prefix", first)
        return first.rename(self.folder / name)

    def install_with_device(self, name):
        prefix = self.install(name)
        shutil.copy(SIMULATOR, library_folder(prefix) / "megagrb")
        return prefix

    def check_linked(self, plain, api):
        self.assertEqual(self.call(plain, env=DEVICE).stdout, CLIENT_OUTPUT)
        self.assertEqual(self.report()["calls"]["GrB_vxm"]["device"], CLIENT_PRODUCTS)
        self.assertEqual(self.call(api).stdout, f"{setting('CMAKE_PROJECT_VERSION')} h100\n")

    def check_shim(self, shim):
        self.assertEqual(self.call(BY_HANDLE, shim, env=DEVICE).stdout, "42\n")
        self.assertEqual(self.report()["calls"]["GrB_vxm"]["device"], 1)

    def test_moved(self):
        prefix = self.install("moved")
        self.check_main_job(prefix)
        self.assertIn(
            setting("CMAKE_PROJECT_VERSION"), next(prefix.rglob("man1/megagrb.1")).read_text()
        )
        (self.folder / "link").symlink_to(prefix / "bin/megagrb")
        self.assertIn("# vertex", self.call("./link", "bfs", "demo").stdout)

    def test_a_path_that_ld_preload_cannot_hold(self):
        self.check_main_job(self.install("with space:and colon"))

    def test_run_and_doctor_need_no_graphblas(self):
        command = self.install("moved") / "bin/megagrb"
        loaded = self.call(command, env={"LD_TRACE_LOADED_OBJECTS": "1"}).stdout
        self.assertIn("libmegagrb", loaded)
        self.assertNotRegex(loaded, r"libgraphblas|libgomp|libcuda|libz\.|libstdc")

    def test_cmake_package(self):
        cmake, prefix = setting("CMAKE_COMMAND"), self.install_with_device("with space")
        self.call(cmake, "-S", CONSUMER, "-B", "user", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call(cmake, "--build", "user")
        self.check_linked("user/plain", "user/api")

    @unittest.skipUnless(shutil.which("pkg-config"), "pkg-config is not installed")
    def test_pkg_config(self):
        env = {
            "PKG_CONFIG_PATH": str(library_folder(self.install_with_device("moved")) / "pkgconfig")
        }
        flags = shlex.split(
            self.call("pkg-config", "--cflags", "--libs", "megagrb", env=env).stdout
        )
        sources = {"plain": SOURCE / "tests/cli/client.c", "api": CONSUMER / "api.c"}
        self.check_linked(
            *(
                self.compile(name, path.read_text(), "-Wl,--as-needed", *flags)
                for name, path in sources.items()
            )
        )

    def test_the_shim(self):
        self.check_shim(library_folder(self.install_with_device("moved")) / "libmegagrb_shim.so")

    def test_the_documented_shim_for_another_graphblas(self):
        page = (SOURCE / "docs/install.md").read_text()
        line = page[page.index("cc -shared") :].split("```")[0]
        env = {
            "LIBDIR": str(library_folder(self.install_with_device("moved"))),
            "GRAPHBLAS": str(Path(setting("GRAPHBLAS_LIBRARY")).resolve()),
        }
        self.call("sh", "-c", line, env=env)
        self.check_shim("./libshim.so")


class Packages(InstallationCase):
    def pack(self, generator, pattern):
        self.call(
            setting("CMAKE_CPACK_COMMAND"),
            "-G",
            generator,
            "--config",
            BUILD / "CPackConfig.cmake",
            "-B",
            self.folder,
        )
        (package,) = self.folder.glob(pattern)
        shutil.rmtree(self.folder / "_CPack_Packages")
        return package

    def test_tarball(self):
        shutil.unpack_archive(self.pack("TGZ", "*.tar.gz"), self.folder / "unpacked")
        (prefix,) = (self.folder / "unpacked").iterdir()
        self.check_main_job(prefix)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "dpkg-dev is not installed")
    @unittest.skipUnless(
        setting("GRAPHBLAS_LIBRARY").startswith("/usr/lib"), "GraphBLAS is not Debian's"
    )
    def test_deb(self):
        package = self.pack("DEB", "*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends").stdout
        for name in ["libc6", "libgraphblas", "zlib1g"]:
            self.assertIn(name, depends)
        self.assertNotRegex(depends, "cuda|cusparse|nvidia|megagrb")
        self.call("dpkg-deb", "--extract", package, "root")
        self.check_main_job(self.folder / "root/usr")


if __name__ == "__main__":
    unittest.main()
