# Builds for other systems and compilers, and their tests. docs/development.md says what each does.

.PHONY: cross cross-quick build-windows build-macos build-arm test-windows test-arm test-libcxx test-gcc11 \
  test-oldest test-newest check-workflow gtest-source wine

WINDOWS := x86_64-windows-gnu
ARM := aarch64-linux-gnu.2.28
TOOLS := $(VENV)/.build $(VENV)/.platforms
GTEST := -DKILLICK_TESTS=ON -DKILLICK_GTEST_SOURCE=/usr/src/googletest/googletest
CONFIGURE = cmake -S . -B build/$(1) -G Ninja --log-level=WARNING
WITH_ZIG = $(call CONFIGURE,$(1)) --toolchain cmake/zig.cmake -DKILLICK_TARGET=$(2)

# Each system's own Python, for its headers.
build/python-%:
	$(CONDA_CREATE) --platform $* --no-deps python=3.12

# The library and the binding, not optimised, since nothing runs them.
COMPILE = $(call WITH_ZIG,$(1),$(1)) -DKILLICK_PYTHON=ON -DCMAKE_CXX_FLAGS_RELEASE=-O0 \
  -DKILLICK_TARGET_PYTHON=$(CURDIR)/build/python-$(2) && cmake --build build/$(1)

cross: build-windows build-macos build-arm

# For CI, which has no time for `cross`: only the files that know the system or the processor.
# `packages` compiles all the others with the same Clang and libc++.
PARTICULAR := $(wildcard src/base/system_*.cpp) src/base/files.cpp src/kernels/dispatch.cpp \
  src/kernels/loops.cpp
COMPILE_PARTICULAR = for file in $(PARTICULAR); do python -m ziglang c++ -target $(1) $(2) \
  -std=c++20 -g0 -fno-sanitize=undefined -Iinclude -Isrc -DKILLICK_LEVEL_NAME='"one"' \
  -DKILLICK_LEVEL_NAMESPACE=one -c $$file -o build/particular.o || exit; done
FOR_X86 := -DKILLICK_X86_LEVELS -DKILLICK_LEVEL_TABLE=kAvx2 -mavx2 -mfma
FOR_ARM := -DKILLICK_ARM_LEVELS -DKILLICK_LEVEL_TABLE=kNeon -DKILLICK_NEON

cross-quick: $(TOOLS)
	mkdir -p build
	$(call COMPILE_PARTICULAR,$(WINDOWS),$(FOR_X86))
	$(call COMPILE_PARTICULAR,x86_64-macos.11.0,$(FOR_X86))
	$(call COMPILE_PARTICULAR,aarch64-macos.11.0,$(FOR_ARM))
	$(call COMPILE_PARTICULAR,$(ARM),$(FOR_ARM))

build-windows: $(TOOLS) build/python-win-64
	$(call COMPILE,$(WINDOWS),win-64)

build-macos: $(TOOLS) build/python-osx-arm64 build/python-osx-64
	$(call COMPILE,aarch64-macos.11.0,osx-arm64)
	$(call COMPILE,x86_64-macos.11.0,osx-64)

build-arm: $(TOOLS) build/python-linux-aarch64
	$(call COMPILE,$(ARM),linux-aarch64)

CPP_TESTS = build/$@/tests/cpp/killick_tests --gtest_brief=1

# With musl the tests are one static file, so QEMU needs no Arm libraries.
test-arm: $(TOOLS) gtest-source qemu
	$(call WITH_ZIG,$@,aarch64-linux-musl) $(GTEST) && cmake --build build/$@
	qemu-aarch64 $(CPP_TESTS) --gtest_filter='-*Boundary*'
	qemu-aarch64 $(CPP_TESTS) --gtest_filter='*Boundary*'

# A thread's stack is as small as on macOS.
test-libcxx: $(TOOLS) gtest-source
	$(call WITH_ZIG,$@,$(shell uname -m)-linux-gnu.2.28) $(GTEST) && cmake --build build/$@
	ulimit -s 512 && $(CPP_TESTS)

test-gcc11: $(VENV)/.build gtest-source
	@command -v g++-11 >/dev/null || $(call APT,g++-11)
	$(call CONFIGURE,$@) -DCMAKE_CXX_COMPILER=g++-11 -DKILLICK_PYTHON=ON $(GTEST) && cmake --build build/$@
	$(CPP_TESTS)

PYTEST = -m pytest -q --numprocesses 2 --dist loadfile
WHEEL = $(VENV)/bin/python -m pip wheel --quiet --no-deps --no-build-isolation .
# For the stable ABI, with Zig: the folder of the build, the target, and its Python 3.12.
ZIG_WHEEL = $(WHEEL) -Cbuild-dir=build/$(1) -Ccmake.toolchain-file=cmake/zig.cmake \
  -Ccmake.define.KILLICK_TARGET=$(2) -Ccmake.define.KILLICK_TARGET_PYTHON=$(CURDIR)/$(3) \
  $(GTEST:-D%=-Ccmake.define.%)

# Every dependency, with Spark and the other extras, at the version that pyproject.toml allows first.
# Those use the newest of their own dependencies in deprecated ways.
test-oldest: $(TOOLS) chromium java
	uv venv --quiet --clear --python 3.11 build/oldest
	uv pip compile --quiet --python-version 3.11 --resolution lowest-direct --all-extras --no-deps \
	  pyproject.toml >build/oldest/versions.txt
	$(WHEEL) --wheel-dir build/oldest -Cbuild-dir=build/release
	uv pip install --quiet --python build/oldest -r build/oldest/versions.txt --group test build/oldest/*.whl
	PATH="$(CURDIR)/build/oldest/bin:$$PATH" python $(PYTEST) -W ignore::DeprecationWarning

NEWEST_PYTHON ?= 3.14
build/newest:
	$(CONDA_CREATE) python=$(NEWEST_PYTHON)

# The wheel is built for Python 3.12, so this also tries the stable ABI.
test-newest: $(TOOLS) gtest-source chromium java build/newest build/python-linux-64
	$(call ZIG_WHEEL,test-libcxx,x86_64-linux-gnu.2.28,build/python-linux-64) \
	  -Cwheel.tags=cp312-abi3-linux_x86_64 --wheel-dir build/newest/dist
	uv pip install --quiet --python build/newest --upgrade --reinstall-package killick --group test \
	  build/newest/dist/*.whl
	PATH="$(CURDIR)/build/newest/bin:$$PATH" python $(PYTEST)

build/wine/python:
	$(CONDA_CREATE) --platform win-64 python=3.12

# One build gives the wheel, in build/wine/dist, and the C++ tests.
test-windows: $(TOOLS) install gtest-source wine build/wine/python
	$(call ZIG_WHEEL,$@,$(WINDOWS),build/wine/python) \
	  -Cwheel.tags=cp312-abi3-win_amd64 --wheel-dir build/wine/dist
	tests/platforms/wine.sh build/wine build/$@/tests/cpp/killick_tests.exe

build/actionlint:
	$(CONDA_CREATE) actionlint

check-workflow: $(TOOLS) build/actionlint
	build/actionlint/bin/actionlint
	for system in linux macos windows; do \
	  uvx --quiet cibuildwheel --platform $$system --archs auto64 --print-build-identifiers || exit; done

gtest-source:
	@test -d /usr/src/googletest || $(call APT,googletest)

wine:
	@command -v wine >/dev/null || $(call APT,wine wine64)
