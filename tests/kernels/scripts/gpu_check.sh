#!/usr/bin/env bash
# gpu-check never passes what did not run. No device is visible to it here.
# Usage: gpu_check.sh PATH/TO/gpubench PATH/TO/gpubench-gpu-tests
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{bin,no-drivers,site-packages/nvidia/cublas/lib}
cp "$(dirname "$0")/../../../scripts/gpu-check" "$work"
ln -s "$1" "$work/bin/gpubench"
ln -s "$2" "$work/bin/gpubench-gpu-tests"
export CUDA_VISIBLE_DEVICES='' OCL_ICD_VENDORS=$work/no-drivers
cd "$work"

# check STATUS [FLAG...]
check() {
  local status=0
  ./gpu-check out "${@:2}" >output 2>&1 || status=$?
  echo "status $status" >>output
  says "^status $1\$"
}

says() {
  if ! grep -qE "$1" output; then
    echo "no line matches: $1"
    cat output
    exit 1
  fi
}

mock() {
  rm -f "bin/$1"
  printf '#!/usr/bin/env bash\n%s\n' "$2" >"bin/$1"
  chmod +x "bin/$1"
}

check 2
says 'nothing ran'
[[ ! -e out ]]

# A node whose programs all end with status 0, though only the sweep measures anything on a GPU.
# shellcheck disable=SC2016
mock gpubench 'mkdir -p results
case $* in
  --list-devices) echo "$LD_LIBRARY_PATH" >'"$work"'/library-path ;;
  *--cholesky-sizes\ 256*)
    printf "%s\n" Life,Cuda,8,GPU,1 Life,Cuda,8,GPU,2 Life,Simd_1,8,CPU,1 >results/raw_results.csv
    printf "%s\n" TaskName Life,CudaTuned >results/skipped.csv ;;
esac'
mock gpubench-perf "echo \"gpu_sum ERROR OCCURRED: 'skipped: no library'\""
# shellcheck disable=SC2016
mock compute-sanitizer 'while [[ $1 != gpubench-gpu-tests ]]; do shift; done; exec "$@"'
mock python3 "echo $work/site-packages"
check 1
says '^cusolvermg .* FAILED: nothing ran \(0 ran, 1 skipped\)'
says '^memcheck .* FAILED: nothing ran \(0 ran, [1-9][0-9]* skipped\)'
says '^sweep .* passed \(1 ran, 1 skipped\)'
says '^precision .* FAILED: nothing ran'
says '^crossover .* FAILED: nothing ran \(0 ran, 0 skipped\)'
says '^perf .* FAILED: nothing ran \(0 ran, 1 skipped\)'
[[ $(grep -E '^[a-z]+ +[0-9]+ s ' output | head -4 | cut -d' ' -f1 | xargs) == 'devices cusolvermg memcheck racecheck' ]]
grep -qF "$work/site-packages/nvidia/cublas/lib" library-path

steps_shown() { grep -E '^[a-z]+ +[0-9]+ s ' output | cut -d' ' -f1 | xargs; }
all=$(steps_shown)
check 0 --steps sweep
[[ $(steps_shown) == 'devices sweep verify' ]]
check 2 --steps sweep,prf
says "there is no step 'prf'.* perf,"
check 2 --steps tests perf
says 'perf is a step'
check 0 --steps=devices --steps sweep
[[ $(steps_shown) == 'devices sweep verify' ]]
check 0 --help
says '^Usage'

# Two commands run every step, and each may take under nine minutes, with time to pack the archive.
# shellcheck disable=SC2016
mock timeout 'echo "$2" >'"$work"'/deadline; exec "${@:3}"'
shown=
for steps in core examples,perf; do
  check 1 --steps "$steps"
  shown+=" $(steps_shown)"
  (($(<deadline) <= 525))
done
[[ $(tr ' ' '\n' <<<"$shown" | sort -u | xargs) == $(tr ' ' '\n' <<<"$all" | sort | xargs) ]]

# shellcheck disable=SC2016
mock python3 '[[ $2 != *scipy* ]]'
check 1 --steps examples
says 'so examples did not run'
