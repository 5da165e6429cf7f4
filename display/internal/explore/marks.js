// Draws a scene's points, lines and labels, once they have been projected.

const UNMARKED = 0xffff; // the look of a point that only anchors a line or a label
const css = ({ R, G, B }) => `rgb(${R},${G},${B})`;
const isSet = (bits, row) => bits[row >> 3] >> (row & 7) & 1;
const inFrame = ({ x, y, width, height }, px, py) => px >= x && px <= x + width && py >= y && py <= y + height;

function fillMarker(pen, shape, x, y, radius) {
  pen.beginPath();
  for (const { X, Y } of shape) pen.lineTo(x + X * radius, y - Y * radius);
  pen.fill();
}

// backToFront sorts by counting, as a comparison sort of 100,000 would miss the frame.
function backToFront(points, depth) {
  const layers = 4096, starts = new Uint32Array(layers + 1), sorted = new Uint32Array(points.length);
  const layerOf = n => (depth[n] + 1) * (layers / 2) & layers - 1;
  for (let i = 0; i < points.length; i++) starts[layerOf(points[i]) + 1]++;
  for (let i = 1; i < layers; i++) starts[i] += starts[i - 1];
  for (let i = 0; i < points.length; i++) sorted[starts[layerOf(points[i])]++] = points[i];
  return sorted;
}

// stampOf lists the pixels of a marker: their offsets, and opacities out of 256.
function stampOf(shape, radius, stride) {
  const reach = Math.ceil(1.6 * radius), side = 2 * reach + 1;
  const pen = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  fillMarker(pen, shape, side / 2, side / 2, radius);
  const { data } = pen.getImageData(0, 0, side, side);
  const inked = Array.from({ length: side * side }, (_, i) => i).filter(i => data[4 * i + 3] > 16);
  return {
    reach,
    columns: Int32Array.from(inked, i => i % side - reach),
    offsets: Int32Array.from(inked, i => (Math.floor(i / side) - reach) * stride + i % side - reach),
    opacities: Int32Array.from(inked, i => data[4 * i + 3] * 0.9),
  };
}

// paintPoints writes pixels itself, which is many times quicker than a canvas
// call for each point. Where some rows are selected, the others are pale and behind.
function paintPoints(pen, ratio, { description, looks }, screen, points, radius, selected) {
  const { width, height } = pen.canvas, image = pen.getImageData(0, 0, width, height), pixels = new Int32Array(image.data.buffer);
  const shapes = description.Shapes.map(shape => stampOf(shape, radius * ratio, width));
  const stamps = description.Looks.map(look => shapes[look.Shape]);
  for (const pale of selected ? [1, 0] : [0]) {
    const tint = channel => pale ? 200 + channel * 0.2 : channel;
    const colors = Int32Array.from(description.Looks, ({ Color }) => tint(Color.R) | tint(Color.G) << 8 | tint(Color.B) << 16);
    for (let i = 0; i < points.length; i++) {
      const n = points[i];
      if (selected && isSet(selected, n) === pale) continue;
      put(pixels, width, stamps[looks[n]], colors[looks[n]], screen.x[n] * ratio | 0, screen.y[n] * ratio | 0);
    }
  }
  pen.putImageData(image, 0, 0);
}

// put blends red and blue in one multiplication. A typed array ignores writes beyond its ends.
function put(pixels, width, { reach, columns, offsets, opacities }, color, x, y) {
  const centre = y * width + x, atEdge = x < reach || x >= width - reach, redBlue = color & 0xff00ff, green = color & 0xff00;
  for (let k = 0; k < offsets.length; k++) {
    if (atEdge && (x + columns[k] < 0 || x + columns[k] >= width)) continue;
    const at = centre + offsets[k], under = pixels[at], ink = opacities[k], rest = 256 - ink;
    pixels[at] = 0xff000000 | (Math.imul(redBlue, ink) + Math.imul(under & 0xff00ff, rest)) >>> 8 & 0xff00ff |
      (green * ink + (under & 0xff00) * rest) >>> 8 & 0xff00;
  }
}

function drawEdges(pen, edges, { x, y }) {
  const batch = 400; // a long path is slow to stroke
  Object.assign(pen, { strokeStyle: "rgba(102,102,102,0.55)", lineWidth: 0.5 });
  for (let start = 0; start < edges.length; start += batch) {
    pen.beginPath();
    for (let i = start; i < Math.min(start + batch, edges.length); i += 2) {
      pen.moveTo(x[edges[i]], y[edges[i]]);
      pen.lineTo(x[edges[i + 1]], y[edges[i + 1]]);
    }
    pen.stroke();
  }
}

function drawNotes(pen, { Lines, Rings, Labels }, { x, y }, radius, frame) {
  for (const { Points, Color } of Lines ?? []) {
    Object.assign(pen, { strokeStyle: css(Color), lineWidth: 2, lineJoin: "round" });
    pen.beginPath();
    let joined = false;
    for (const n of Points ?? []) {
      pen[joined ? "lineTo" : "moveTo"](x[n], y[n]);
      joined = Number.isFinite(x[n] + y[n]);
    }
    pen.stroke();
  }
  Object.assign(pen, { strokeStyle: INK, fillStyle: INK, lineWidth: 1.2 });
  for (const n of Rings ?? []) {
    pen.beginPath();
    pen.arc(x[n], y[n], radius + 3, 0, 2 * Math.PI);
    pen.stroke();
  }
  for (const { Text, At, From } of Labels ?? []) {
    const tip = [x[At], y[At]];
    if (From !== At) {
      const angle = Math.atan2(y[From] - y[At], x[From] - x[At]);
      const barb = turn => [tip[0] + 8 * Math.cos(angle + turn), tip[1] + 8 * Math.sin(angle + turn)];
      strokeThrough(pen, INK, 1.2, [x[From], y[From]], tip, barb(0.4), tip, barb(-0.4));
    }
    if (!inFrame(frame, ...tip)) continue;
    const side = tip[0] + pen.measureText(Text).width + 12 > frame.x + frame.width ? -1 : 1;
    Object.assign(pen, { textAlign: side < 0 ? "right" : "left", strokeStyle: "#fff", lineWidth: 3, lineJoin: "round" });
    for (const write of ["strokeText", "fillText"]) pen[write](Text, tip[0] + side * (radius + 4), tip[1]);
  }
}

// enclosed returns a bit for each row: whether it is among the points and inside the loop.
function enclosed(loop, points, rows, { x, y }) {
  const bits = new Uint8Array(Math.ceil(rows / 8)), xs = loop.map(at => at[0]), ys = loop.map(at => at[1]);
  const top = Math.min(...ys), bottom = Math.max(...ys);
  for (const n of points) {
    if (n >= rows || y[n] < top || y[n] > bottom) continue;
    for (let i = 0, j = xs.length - 1; i < xs.length; j = i++) {
      const crosses = (ys[i] > y[n]) !== (ys[j] > y[n]) && x[n] < xs[i] + (xs[j] - xs[i]) * (y[n] - ys[i]) / (ys[j] - ys[i]);
      if (crosses) bits[n >> 3] ^= 1 << (n & 7);
    }
  }
  return bits;
}

