PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)
PIP := $(VENV)/bin/python -m pip install --quiet
CPP_FILES = $(shell find include src bindings tests examples bench -name '*.cpp' -o -name '*.h')

.PHONY: demo install test lint format docs sanitize sanitize-address sanitize-thread fuzz packages emulate bench bench-features bench-loops bench-inference bench-formats bench-answers bench-findings bench-themes bench-meaning bench-cells bench-scale bench-spark paper googletest chromium java qemu clean

demo: install
	$(VENV)/bin/killick demo --report build/demo.html

# Builds the package into .venv. The build folder is kept, so that a later build is quick.
KILLICK_DEVELOPER ?= OFF
install: $(VENV)/.build
	$(PIP) --no-build-isolation . -Cbuild-dir=build/release \
	  -Ccmake.define.KILLICK_TESTS=$(KILLICK_DEVELOPER) \
	  -Ccmake.define.KILLICK_STRICT=$(KILLICK_DEVELOPER)

test: googletest chromium java $(VENV)/.test
	$(MAKE) install KILLICK_DEVELOPER=ON
	ctest --test-dir build/release --parallel 2 --output-on-failure
	KILLICK_BUILD=build/release pytest -q --numprocesses 2 --dist loadfile

lint: googletest $(VENV)/.build $(VENV)/.lint
	$(MAKE) install KILLICK_DEVELOPER=ON
	ruff check
	ruff format --check
	cp build/release/_core.pyi python/killick
	mypy
	PYTHONPATH=python lint-imports --no-cache
	clang-format --dry-run --Werror $(CPP_FILES)
	cmake -S . -B build/lint -G Ninja --log-level=WARNING -DKILLICK_PYTHON=ON -DKILLICK_TESTS=ON \
	  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
	printf '%s\n' $(filter %.cpp,$(CPP_FILES)) | \
	  xargs -n 1 -P "$$(getconf _NPROCESSORS_ONLN)" clang-tidy -p build/lint --quiet --extra-arg=-I$(CURDIR)/include

format: $(VENV)/.lint
	ruff check --fix-only
	ruff format
	clang-format -i $(CPP_FILES)

# The references come from the installed package. It is built as for the tests, so only once.
docs: googletest $(VENV)/.docs
	$(MAKE) install KILLICK_DEVELOPER=ON
	mkdocs build

COMMA := ,
SANITIZED = cmake -S . -B build/$(1) -G Ninja --log-level=WARNING -DKILLICK_TESTS=ON \
  -DKILLICK_SANITIZE=$(2) -DCMAKE_CXX_FLAGS_RELEASE=-O1 && cmake --build build/$(1)

sanitize: sanitize-address sanitize-thread

# Each instruction set has its own vector width, and so its own edges. Races depend on no width.
sanitize-address: googletest $(VENV)/.build
	$(call SANITIZED,address,address$(COMMA)undefined)
	build/address/tests/cpp/killick_tests --gtest_brief=1 --gtest_filter='-*Boundary*'
	printf '%s\n' portable avx2 avx512 | xargs -P 3 -I LEVEL env KILLICK_SIMD=LEVEL \
	  build/address/tests/cpp/killick_tests --gtest_brief=1 --gtest_filter='*Boundary*'

sanitize-thread: googletest $(VENV)/.build
	$(call SANITIZED,thread,thread)
	build/thread/tests/cpp/killick_tests --gtest_brief=1 --gtest_filter='-*Boundary*'
	build/thread/tests/cpp/killick_tests --gtest_brief=1 --gtest_filter='*Boundary*/16:*Boundary*/33'

# Needs clang with libFuzzer. What it finds is written to build/fuzz.
FUZZ_SECONDS ?= 60
fuzz: install $(VENV)/.fuzz
	mkdir -p build/fuzz/cpp build/fuzz/python
	clang++ -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	  -Iinclude -Isrc tests/fuzz/parsers.cpp src/corpus/counts.cpp src/corpus/packing.cpp \
	  $(wildcard src/interop/*.cpp) build/release/libkillick.a -o build/fuzz/parsers
	build/fuzz/parsers build/fuzz/cpp -dict=tests/fuzz/parsers.dict \
	  -artifact_prefix=build/fuzz/ -max_total_time=$(FUZZ_SECONDS)
	python tests/fuzz/readers.py build/fuzz/python -dict=tests/fuzz/readers.dict \
	  -artifact_prefix=build/fuzz/ -max_total_time=$(FUZZ_SECONDS)

# On a CPU without AVX, for an x86-64 machine. Large fits take minutes there.
EMULATED_TESTS ?= algebraic or background or barely
EMULATED = OPENBLAS_CORETYPE=Nehalem qemu-x86_64 -cpu Nehalem
emulate: googletest qemu $(VENV)/.test
	$(MAKE) install KILLICK_DEVELOPER=ON
	$(EMULATED) build/release/tests/cpp/killick_tests --gtest_brief=1 --gtest_filter='-*Boundary*'
	$(EMULATED) $(VENV)/bin/python -m pytest -q -k '$(EMULATED_TESTS)' tests/python/test_recovery.py

# Leaves the wheel in dist.
packages: $(VENV)/.platforms
	PYTHON=$(PYTHON) tests/platforms/wheel.sh

# For example: make bench BENCH="--data corpora news:50 --skip gensim"
bench: install $(VENV)/.bench build/mallet
	PATH="$$PATH:$(CURDIR)/build/mallet/bin" python bench/compare.py $(BENCH)

# For example: make bench-features BENCH="fit-pdf report --documents 500"
bench-features: install
	python bench/features.py $(BENCH)

# CORPUS is a folder from `killick corpus`.
K ?= 100
bench-loops: install
	$(CXX) -std=c++20 -O3 -march=native -ffp-contract=fast -pthread -Iinclude -Isrc bench/loops.cpp \
	  build/release/libkillick.a -o build/loops
	build/loops $(CORPUS) $(K)

# DATA is a folder of corpora, laid out as docs/benchmark.md says.
bench-inference: install $(VENV)/.bench
	OPENBLAS_NUM_THREADS=1 python bench/inference.py $(DATA)/bench/nips $(BENCH)

bench-formats: install $(VENV)/.bench build/mallet
	PATH="$$PATH:$(CURDIR)/build/mallet/bin" python bench/formats.py $(DATA) $(BENCH)

bench-answers: install $(VENV)/.bench
	python bench/answers.py $(DATA) $(BENCH)

bench-findings: install $(VENV)/.bench
	python bench/findings.py $(BENCH)

bench-themes: install $(VENV)/.bench
	python bench/themes.py $(DATA)

# BERTopic's own requirements would bring PyTorch, which given embeddings do not need.
bench-meaning: install $(VENV)/.bench
	$(PIP) hdbscan huggingface_hub onnxruntime tokenizers tqdm umap-learn
	$(PIP) --no-deps bertopic
	python bench/meaning.py $(DATA)

bench-cells: install $(VENV)/.bench build/mallet
	PATH="$$PATH:$(CURDIR)/build/mallet/bin" python bench/cells.py

bench-scale: install $(VENV)/.bench build/mallet
	PATH="$$PATH:$(CURDIR)/build/mallet/bin" python bench/scale.py $(DATA) $(BENCH)

bench-spark: install java $(VENV)/.bench
	OPENBLAS_NUM_THREADS=1 python bench/cluster.py $(DATA)/bench/imdb $(BENCH)

paper: install $(VENV)/.bench
	OPENBLAS_NUM_THREADS=1 python bench/reproduce.py NIPS:100:$(DATA)/counts/docword.nips.txt.gz \
	  KOS:100:$(DATA)/counts/docword.kos.txt.gz IMDB:400:$(DATA)/bench/imdb/train.npz $(BENCH)

CONDA_CREATE = "$$(command -v micromamba || command -v conda || echo micromamba)" \
  create --yes --quiet --channel conda-forge --prefix "$(CURDIR)/$@"

build/mallet:
	$(CONDA_CREATE) mallet

# What PyPI lacks comes from the system's packages.
APT = { sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); $$sudo apt-get update -qq && \
  $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(1); }

googletest:
	@echo '#include <gtest/gtest.h>' | $(CXX) -x c++ -std=c++20 -E - >/dev/null 2>&1 || \
	  $(call APT,libgtest-dev)

chromium:
	@command -v chromium >/dev/null || $(call APT,chromium fonts-dejavu-core)

java:
	@command -v java >/dev/null || $(call APT,default-jre-headless)

qemu:
	@command -v qemu-x86_64 >/dev/null || $(call APT,qemu-user)

include platforms.mk

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)
	$(PIP) 'pip>=25.1'

$(VENV)/.%: pyproject.toml $(VENV)/pyvenv.cfg
	$(PIP) --group $*
	@touch $@

clean:
	rm -rf build $(VENV)
