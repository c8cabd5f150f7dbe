#!/usr/bin/env bash
# Builds a wheel from the git URL of the committed code, as pip does for a user, installs it into a
# clean environment, and runs it from another folder.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for i in $(seq 30); do
  printf '%s\n' "apple pear plum café fruit$((i % 3))" "train tram bus Straße line$((i % 3))"
done >text.txt

"${PYTHON:-python3}" -m venv clean
clean/bin/pip wheel --quiet --no-deps --wheel-dir dist "git+file://$project"
clean/bin/pip install --quiet --no-compile dist/killick-*.whl
clean/bin/killick fit text.txt -k 2 -o text.killick | grep straße
clean/bin/killick infer text.killick text.txt -o text.csv
[ "$(grep -c ',ok,' text.csv)" = 60 ]
clean/bin/killick label text.killick text.txt -o text.xlsx
clean/bin/killick report text.killick text.txt -o text.html
echo "The package installs and works."
