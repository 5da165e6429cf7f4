// Round numbers for axes, written as the plain picture writes them.

const FONT = "12px sans-serif", LABEL_FONT = "13px sans-serif", INK = "#1a1a1a", AXIS = "#444";

const exponentOf = value => Math.floor(Math.log10(value) + 1e-9);
const powerOfTen = exponent => "10" + String(exponent).replace(/./g, c => c === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[c]);

function tickLabel(value, step, largest) {
  const digits = count => Math.max(0, Math.min(count, 20));
  if (step < 1e6 && largest >= 1e-3) return value.toFixed(digits(-exponentOf(step))).replace("-", "−");
  if (value === 0) return "0";
  const [mantissa, exponent] = value.toExponential(digits(exponentOf(Math.abs(value)) - exponentOf(step))).split("e");
  return mantissa.replace("-", "−") + "×" + powerOfTen(Number(exponent));
}

function roundStep(least) {
  const power = 10 ** exponentOf(least);
  return power * ([1, 2, 5].find(factor => factor * power >= least) ?? 10);
}

// roundTicks divides a range into about `most` intervals, or fewer.
function roundTicks(low, high, most, leastStep = 0) {
  let step = roundStep((high - low) / Math.max(most, 1.5));
  if (Math.floor(high / step) <= Math.ceil(low / step) && most >= 2) step = roundStep(step / 2.6); // one number gives no scale
  step = Math.max(step, leastStep);
  const first = Math.ceil(low / step);
  return Array.from({ length: 30 }, (_, i) => (first + i) * step).filter(at => at <= high)
    .map(at => ({ at, label: tickLabel(at, step, Math.max(-low, high)) }));
}

// logTicks takes logarithms, and places its ticks by them.
function logTicks(low, high, most) {
  if (high - low > 2) return roundTicks(low, high, most, 1).map(({ at }) => ({ at, label: powerOfTen(Math.round(at)) }));
  if (high - low < 1) return roundTicks(10 ** low, 10 ** high, most / 1.5).map(({ at, label }) => ({ at: Math.log10(at), label }));
  return [0, 1, 2].flatMap(decade => [1, 2, 5].map(factor => factor * 10 ** (Math.floor(low) + decade)))
    .map(value => ({ at: Math.log10(value), label: tickLabel(value, value, value) })).filter(({ at }) => low <= at && at <= high);
}

const widest = (pen, ticks) => Math.max(0, ...ticks.map(({ label }) => pen.measureText(label).width));

// spacedTicks returns as many ticks as can stand side by side in some pixels.
function spacedTicks(pen, ticksFor, pixels) {
  const most = pixels / 55;
  return ticksFor(Math.min(most, pixels / (widest(pen, ticksFor(most)) + 14)));
}

function shorten(pen, text, pixels) {
  const kept = [...text].slice(0, 200);
  while (kept.length > 1 && pen.measureText(kept.join("")).width > pixels) kept.splice(-2, 2, "…");
  return kept.join("");
}

// writeTurned centres an axis's name on a point.
function writeTurned(pen, text, x, y, angle, pixels) {
  pen.save();
  Object.assign(pen, { font: LABEL_FONT, textAlign: "center" });
  pen.translate(x, y);
  pen.rotate(angle);
  pen.fillText(shorten(pen, text, pixels), 0, 0);
  pen.restore();
}

function strokeThrough(pen, color, width, ...points) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

