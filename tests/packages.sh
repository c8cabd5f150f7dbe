#!/usr/bin/env bash
# Builds a wheel from the git URL of the committed code, as pip does for a user, and makes it a
# manylinux wheel. Then runs the README's examples from it, in a clean environment and another folder.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"${PYTHON:-python3}" -m venv tools
tools/bin/pip install --quiet --no-compile auditwheel patchelf
tools/bin/pip wheel --quiet --no-deps --wheel-dir plain "git+file://$project"
PATH="$work/tools/bin:$PATH" auditwheel repair --wheel-dir dist plain/*.whl 2>&1 | tail -n 1

"${PYTHON:-python3}" -m venv clean
clean/bin/pip install --quiet --no-compile dist/killick-*manylinux*.whl
export PATH="$work/clean/bin:$PATH"

python - <<'END'
import csv
import random

random.seed(0)
subjects = [[f"{stem}{a}{b}" for a in "aeiou" for b in "lnr"] for stem in ("café", "Straß", *map("{}ab".format, "bcdfghjklmnpqrstvwxyzaeiouäö"))]
for name, rows in ("reviews.csv", 1500), ("new.csv", 60):
    with open(name, "w", encoding="utf-8", newline="") as file:
        texts = (" ".join(random.choices(subjects[row % 30], k=20)) for row in range(rows))
        csv.writer(file).writerows([("review_id", "text"), *enumerate(texts)])
END

example() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}" "$project/README.md"; }
example sh | bash -e >printed.txt
grep -q café printed.txt
[ "$(grep -c ',ok,' proportions.csv)" = 60 ]
[ -s reviews.html ]
[ -s labelled.xlsx ]
{
  echo 'texts = new_texts = [line.split(",")[1] for line in open("reviews.csv", encoding="utf-8")]'
  example python
  echo 'assert proportions.shape == low.shape == high.shape == (1501, 30)'
} | python - >/dev/null

mkdir -p "$project/dist"
cp dist/*.whl "$project/dist"
echo "$(basename dist/*.whl) installs, and the README's examples work."
