#!/usr/bin/env bash
# Runs clang-tidy on the files of one folder, unless it has passed them as they are.
# Usage: tidy_together.sh FLAG... --files FILE...
# Most of its time goes to headers, so it first reads the files as one. If that finds anything, even
# two files with the same private name, it reads each alone, which gives the verdict and true lines.
set -euo pipefail

flags=()
while [[ $1 != --files ]]; do
  flags+=("$1")
  shift
done
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A pass is kept under all that it depends on but the headers, and holds the checksums of those.
# Paths are relative, so that every checkout shares it.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/gpubench/tidy
inputs=$(
  clang-tidy-22 --version | grep version
  echo "${flags[@]}"
  git ls-files --cached --others --exclude-standard -z '*.clang-tidy' | xargs -0 sha256sum "$0" "$@"
  grep -F "${@/#/-e-c $PWD/}" build/lint/compile_commands.json || :
)
pass=$cache/$(sha256sum <<<"${inputs//"$PWD"/}" | cut -d ' ' -f 1)
if sha256sum --check --status "$pass" 2>/dev/null; then
  exit 0
fi

# tidy FILE [FLAG...]
tidy() {
  clang-tidy-22 "$@" --extra-arg=-Wp,-MD,"$scratch/last" "${flags[@]}" || return
  # Make's format: a target, then names parted by spaces that have no backslash.
  sed -E '1s/^[^:]*://; s/\\$//; s/([^\]) +/\1\n/g; s/\\ / /g' "$scratch/last" >>"$scratch/headers"
}

passes_joined() {
  # Joined, not included, since some checks look at the main file alone. The #undef starts
  # readability-duplicate-include afresh.
  for file in "$@"; do
    cat "$file"
    echo '#undef GPUBENCH_NEXT_FILE'
  done >"$scratch/joined"
  # It stands in for the first file, to get that one's compile command and .clang-tidy.
  cat >"$scratch/overlay" <<END
{"version": 0, "use-external-names": false,
 "roots": [{"type": "file", "name": "$PWD/$1", "external-contents": "$scratch/joined"}]}
END
  tidy "$1" --vfsoverlay="$scratch/overlay" &>/dev/null && return
  echo "lint: reading the files of $(dirname "$1") one by one" >&2
  return 1
}

if (($# == 1)) || ! passes_joined "$@"; then
  status=0
  for file in "$@"; do
    tidy "$file" || status=1
  done
  ((status == 0))
fi

mkdir -p "$cache"
sed 's/^ *//; /^$/d; /[.]pch$/d' "$scratch/headers" | sort -u |
  xargs -d '\n' realpath --no-symlinks --relative-base=. | xargs -d '\n' sha256sum >"$pass.$$"
mv "$pass.$$" "$pass"
