#!/usr/bin/env bash
# Usage: record.sh BINARY FOLDER. Has a released binary run FOLDER/commands.sh on FOLDER/inputs.
set -euo pipefail
binary=$(realpath "$1")
cd "$2"
rm -rf runs unfinished printed
mkdir printed
: > printed.txt

planfit() { "$binary" --quiet --threads 1 "$@"; }
run() { planfit "${@:2}" --out "runs/$1" > /dev/null; }
print() { planfit "${@:2}" > "printed/$1" && echo "$*" >> printed.txt; }

source ./commands.sh

for folder in runs/*; do planfit report "$folder" > /dev/null; done
find runs -name '*.svg' | LC_ALL=C sort > figures.txt
rm -rf runs/*/figures runs/*/report.html
find . -name '.*.lock' -delete
sed -i 's|"directory": ".*"|"directory": "/nonexistent"|' {runs,unfinished}/*/run.json
# The large networks' weights are in their saved jobs too, from which the tests put them back.
shopt -s nullglob
for weights in runs/*/network.weights; do head -n 1 "$weights" > "$weights.head" && rm "$weights"; done
