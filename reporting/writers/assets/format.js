// Numbers as people read them, for axes and tooltips.
"use strict";

function threeDigits(value) {
  const size = Math.abs(value);
  if (size !== 0 && (size >= 1e7 || size < 1e-4)) return value.toExponential(1).replace(".0", "");
  return value.toLocaleString("en-US", size >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

function duration(ms) {
  if (ms >= 1000) return `${threeDigits(ms / 1000)} s`;
  if (ms >= 1 || ms === 0) return `${threeDigits(ms)} ms`;
  return ms >= 1e-3 ? `${threeDigits(ms * 1e3)} µs` : `${threeDigits(ms * 1e6)} ns`;
}

function count(value) {
  const power = Math.round(Math.log2(value));
  if (power < 16 || 2 ** power !== value) return String(value);
  return "2" + [...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("");
}

// By the `quantity` of an axis.
const formats = {
  count,
  number: threeDigits,
  time: duration,
  ratio: (value) => `${threeDigits(value)}×`,
  percent: (value) => `${threeDigits(value)}%`,
};
