# Reads ptxas's report and cuobjdump's listing, demangled, for scripts/inspect-kernels. Prints a
# line for each kernel, and exits with 1 if one misses a bound.

BEGIN {
  least_ffma_percent = 85
  most_logic_per_word = 10
  printf "  %-22s %9s %6s  %s\n", "Kernel", "Registers", "Spills", "Inner loop"
}

function kernel_name(line,    name) {
  match(line, /[a-z_]+_kernel/)
  name = substr(line, RSTART, RLENGTH)
  if (match(line, /<[0-9]+(ul)?>/)) name = name "<" (substr(line, RSTART + 1) + 0) ">"
  return name
}

function number_before(words) {
  match($0, "[0-9]+ " words)
  return substr($0, RSTART) + 0
}

function hexadecimal(digits,    i, value) {
  for (i = 1; i <= length(digits); i++)
    value = value * 16 + index("0123456789abcdef", substr(digits, i, 1)) - 1
  return value
}

# How many instructions of the kernel's inner loop match the pattern.
function count(kernel, pattern,    at, found) {
  for (at = first[kernel]; at < end[kernel]; at++) found += (code[kernel, at] ~ pattern)
  return found + 0
}

function require(holds) {
  if (!holds) missed = failed = 1
}

function wide_loads(kernel,    loads, wide) {
  loads = count(kernel, "^LDG(STS)?[.]")
  wide = count(kernel, "^LDG(STS)?[.].*128")
  require(loads > 0 && wide == loads)
  return sprintf("%d of %d global loads are 128-bit", wide, loads)
}

function describe(kernel,    share, words, per_word) {
  if (kernel ~ /^sgemm_kernel/) {
    share = 100 * count(kernel, "^FFMA") / (end[kernel] - first[kernel])
    require(share >= least_ffma_percent)
    return sprintf("%.1f%% FFMA; ", share) wide_loads(kernel)
  }
  if (kernel ~ /^(life_steps|small_life)_kernel/) {
    # The template argument is the steps made on each stored row of 4 words, or a row's words.
    words = substr(kernel, index(kernel, "<") + 1) + 0
    if (kernel ~ /^life_steps/) words *= 4 * count(kernel, "^STG")
    per_word = count(kernel, "^(LOP|SHF[.]|SHL|SHR|PRMT|IMAD[.]SHL)") / words
    if (kernel ~ /^small_life/) return sprintf("%.2f logic and shifts a word and step (no bound)", per_word)
    # Under the circuit's 8 gates, this would be counting the wrong loop.
    require(per_word >= 8 && per_word <= most_logic_per_word)
    return sprintf("%.2f logic and shifts a word and step; ", per_word) wide_loads(kernel)
  }
  return kernel == "sum_kernel" ? wide_loads(kernel) : ""
}

/Function properties for/ { kernels[++total] = current = kernel_name($0) }
/spill stores/ { spills[current] = number_before("bytes spill stores") + number_before("bytes spill loads") }
/Used [0-9]+ registers/ { registers[current] = number_before("registers") }
/Function : / { current = kernel_name($0); at = 0 }

# An instruction, of 16 bytes. The inner loop is the one that has the kernel's work: the longest,
# or for the sum the first.
$1 ~ /^\/\*[0-9a-f]+\*\/$/ {
  code[current, at++] = ($2 ~ /^@/) ? $3 : $2
  if (/ BRA / && match($0, /0x[0-9a-f]+ *;/)) {
    target = substr($0, RSTART + 2, RLENGTH - 2)
    sub(/ *;/, "", target)
    target = hexadecimal(target) / 16
    longer = at - target > end[current] - first[current]
    if (target < at - 1 && longer && !(current == "sum_kernel" && end[current])) {
      first[current] = target
      end[current] = at
    }
  }
}

END {
  require(("sgemm_kernel<0>" in end) && ("life_steps_kernel<1>" in end) && ("sum_kernel" in end))
  for (i = 1; i <= total; i++) {
    kernel = kernels[i]
    missed = 0
    require(spills[kernel] == 0)
    text = describe(kernel)
    printf "  %-22s %9d %6d  %s%s\n", kernel, registers[kernel], spills[kernel], text, missed ? "  MISSED" : ""
  }
  exit failed
}
