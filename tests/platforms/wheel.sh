#!/usr/bin/env bash
# Builds a wheel from the git URL of the committed code, as pip does for a user, but with Zig and for
# glibc 2.28. Then runs the README's examples from it, in a clean environment.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
zig=$(python -c "import ziglang; print(ziglang.__path__[0])")/zig
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"${PYTHON:-python3}" -m venv tools
tools/bin/pip install --quiet --no-compile auditwheel patchelf
tools/bin/pip wheel --quiet --no-deps --wheel-dir plain "git+file://$project" \
  -Ccmake.toolchain-file=cmake/zig.cmake -Ccmake.define.KILLICK_ZIG="$zig" \
  -Ccmake.define.KILLICK_TARGET="$(uname -m)-linux-gnu.2.28"
PATH="$work/tools/bin:$PATH" auditwheel repair --plat "manylinux_2_28_$(uname -m)" \
  --wheel-dir dist plain/*.whl 2>&1 | tail -n 1

"${PYTHON:-python3}" -m venv clean
clean/bin/pip install --quiet --no-compile dist/killick-*manylinux*.whl
clean/bin/python "$project/tests/platforms/readme.py"

mkdir -p "$project/dist"
cp dist/*.whl "$project/dist"
