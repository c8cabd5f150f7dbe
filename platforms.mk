# Builds for other systems and compilers, and their tests. docs/development.md says what each does.

.PHONY: cross build-windows build-macos build-arm test-windows test-arm test-libcxx test-gcc11 \
  test-oldest test-newest test-spark35 check-workflow gtest-source wine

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
	$(call CONFIGURE,$@) -DCMAKE_CXX_COMPILER=g++-11 $(GTEST) && cmake --build build/$@
	$(CPP_TESTS)

build/wine/python:
	$(CONDA_CREATE) --platform win-64 python=3.12

# One build gives the wheel, in build/wine/dist, and the C++ tests.
test-windows: $(TOOLS) install gtest-source wine build/wine/python
	$(VENV)/bin/python -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir build/wine/dist . \
	  -Cbuild-dir=build/$@ -Cwheel.tags=cp312-abi3-win_amd64 \
	  -Ccmake.toolchain-file=cmake/zig.cmake -Ccmake.define.KILLICK_TARGET=$(WINDOWS) \
	  -Ccmake.define.KILLICK_TARGET_PYTHON=$(CURDIR)/build/wine/python \
	  $(GTEST:-D%=-Ccmake.define.%)
	tests/platforms/wine.sh build/wine build/$@/tests/cpp/killick_tests.exe

gtest-source:
	@test -d /usr/src/googletest || $(call APT,googletest)

wine:
	@command -v wine >/dev/null || $(call APT,wine wine64)
