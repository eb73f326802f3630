# shellcheck shell=bash
# What .ci/run and .ci/full share.

# shellcheck source=scripts/lib/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
cd "$root" || exit

export GPUBENCH_WERROR=ON
if [[ -d ../shared/data/thesis ]]; then
  export GPUBENCH_THESIS_DATA=${GPUBENCH_THESIS_DATA:-$root/../shared/data/thesis}
fi
if [[ -d ../shared/data/machines ]]; then
  export GPUBENCH_MACHINES=${GPUBENCH_MACHINES:-$root/../shared/data/machines}
fi
scratch=$(mktemp -d)
step_times=()
trap 'rm -rf "$scratch"; printf "%s\n" "" "${step_times[@]}"' EXIT

# step TITLE COMMAND...: its time is listed at the end.
step() {
  local start=$SECONDS
  printf '\n== %s\n' "$1"
  "${@:2}"
  step_times+=("$(printf '%5d s  %s' $((SECONDS - start)) "$1")")
}
