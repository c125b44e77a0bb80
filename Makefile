# A thin layer over CMake's presets. docs/install.md has the details.
#
#   make            build/bin/megagrb and its libraries
#   make demo       the same, then BFS and PageRank on a small graph
#   make test       everything, then the tests
#   make gpu-check  everything, then the hardware check; GPU_CHECK holds its arguments
#   make install    into PREFIX, under DESTDIR if that is set
#   make package    a tarball and a .deb in build/
#   make clean      remove the preset's build tree

PRESET ?= default
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_OPTIONS ?=
CTEST_OPTIONS ?=
INSTALL_MISSING ?= yes

BUILD := $(if $(filter default,$(PRESET)),build,build-$(PRESET))
PREREQUISITES := INSTALL_MISSING=$(INSTALL_MISSING) sh cmake/prerequisites.sh

# Only a new build tree takes its generator from the environment.
CONFIGURE = CMAKE_GENERATOR="$${CMAKE_GENERATOR:-$$(command -v ninja >/dev/null && echo Ninja || \
	echo Unix Makefiles)}" cmake --preset $(PRESET) $(CMAKE_OPTIONS)

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all configure demo test gpu-check install package clean

all: configure
	cmake --build --preset $(PRESET) --parallel $(JOBS) --target product

configure:
	@$(PREREQUISITES) build $(filter test package,$(MAKECMDGOALS))
	@$(CONFIGURE)

demo: all
	$(BUILD)/bin/megagrb demo

test: configure
	cmake --build --preset $(PRESET) --parallel $(JOBS)
	ctest --preset $(PRESET) --parallel $(JOBS) $(CTEST_OPTIONS)

gpu-check:
	@$(PREREQUISITES) build test
	@$(CONFIGURE)
	cmake --build --preset $(PRESET) --parallel $(JOBS)
	python3 tools/gpu_check.py --build $(BUILD) $(GPU_CHECK)

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))")

package: all
	cd $(BUILD) && cpack

clean:
	rm -rf "$(BUILD)"
