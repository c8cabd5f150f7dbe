#!/usr/bin/env bash
# Tests the Windows wheel under Wine. FOLDER holds a Windows Python in python/ and the wheel in dist/.
#
#     wine.sh FOLDER CPP_TESTS.exe [ARGUMENTS OF PYTEST]
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(realpath "$1")
cpp_tests=$(realpath "$2")
shift 2
packages=$folder/python/Lib/site-packages

export WINEPREFIX=$folder/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# NumPy needs functions that Wine's own C library lacks, so Python's copy comes first.
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree=;mshtml='
# Python takes only pipes for its standard streams there.
windows() { true | wine "$@" 2>&1 | cat; }
trap 'wineserver --kill || true' EXIT

if [ ! -d "$WINEPREFIX" ]; then windows winecfg -v win10; fi
rm -f "$folder/python/DLLs/_wmi.pyd"  # It hangs.
python -m ziglang cc -target x86_64-windows-gnu -O2 -shared "$project/tests/platforms/random_bytes.c" \
  -ladvapi32 -o "$folder/python/bcryptprimitives.dll"
uv pip install --quiet --target "$packages" --python-platform windows --python-version 3.12 \
  --requirements "$project/pyproject.toml" \
  --group "$project/pyproject.toml:test-basics" pip
windows "$folder/python/python.exe" -m pip install --quiet --no-index --no-deps --force-reinstall \
  --no-warn-script-location "$(winepath --windows "$folder"/dist/*.whl)"

windows "$cpp_tests" --gtest_brief=1

python_there() { windows "$folder/python/python.exe" "$@"; }
cd "$project"
python_there tests/platforms/readme.py

rm -rf "$folder/saved" && mkdir "$folder/saved"
saved=$(realpath --relative-to . "$folder/saved")
python tests/platforms/exchange.py "$saved/linux"
python_there tests/platforms/exchange.py "$saved/windows" "$saved/linux"
python tests/platforms/exchange.py "$saved/linux again" "$saved/windows"

# These need Java, a browser, a notebook server, a shell or a download.
python_there -m pytest -q --numprocesses 2 --dist loadfile -p no:cacheprovider --color no \
  --basetemp "$saved/Zoë's tests" \
  --ignore=tests/python/{spark,report/test_report.py,test_{encoder,manual,notebooks,walkthroughs}.py} "$@"
