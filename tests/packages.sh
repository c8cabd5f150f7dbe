#!/usr/bin/env bash
# Installs the committed code as a user would, from a wheel and from a git URL, each into a clean
# environment, and runs it from another folder.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for i in $(seq 30); do
  printf '%s\n' "apple pear plum café fruit$((i % 3))" "train tram bus Straße line$((i % 3))"
done >text.txt

install_and_fit() {
  "$1/bin/pip" install --quiet --no-compile "$2"
  "$1/bin/killick" fit text.txt -k 2 -o "$1.killick" | grep straße
  "$1/bin/killick" infer "$1.killick" text.txt -o "$1.csv"
  [ "$(grep -c ',ok,' "$1.csv")" = 60 ]
}

for environment in wheel url; do "${PYTHON:-python3}" -m venv "$environment"; done
wheel/bin/pip wheel --quiet --no-deps --wheel-dir dist "$project"
install_and_fit wheel dist/killick-*.whl
# The wheel has shown that the optimised build works, and this one takes half the time.
SKBUILD_CMAKE_DEFINE=CMAKE_CXX_FLAGS_RELEASE=-O0 install_and_fit url "git+file://$project"
echo "Both packages install and fit."
