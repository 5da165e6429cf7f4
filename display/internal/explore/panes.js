// The legend and the tooltip. Users' text is only ever set as textContent or
// drawn on a canvas, so it cannot become markup.

function add(parent, tag, style, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.style.cssText = style;
  element.textContent = text;
  return element;
}

// fillLegend calls toggle with the look of an entry that is clicked.
function fillLegend(pane, { Legend, Looks, Shapes, Height }, hidden, toggle) {
  pane.replaceChildren();
  pane.style.display = Legend ? "block" : "none";
  if (!Legend) return;
  pane.style.maxHeight = `${Height}px`;
  add(pane, "div", `font:${LABEL_FONT};overflow-wrap:anywhere`, Legend.Title);
  if (Legend.Ramp) {
    const height = Math.min(Height * 0.6, 260), bar = add(pane, "div", "display:flex;gap:4px;margin:10px 0");
    add(bar, "div", `width:13px;height:${height}px;background:linear-gradient(to top,${Legend.Ramp.map(css)})`);
    const numbers = add(bar, "div", "display:grid;align-items:start;line-height:0");
    for (const { Value, Label } of Legend.Ticks ?? []) add(numbers, "div", `grid-area:1/1;margin-top:${(1 - Value) * height}px`, Label);
  }
  for (const { Name, Look, Line } of Legend.Entries ?? []) {
    const button = add(pane, "button", "display:flex;align-items:center;gap:4px;max-width:100%;border:0;background:none;" +
      `color:inherit;font:inherit;padding:1px 4px;cursor:pointer;opacity:${hidden.has(Look) ? 0.3 : 1}`);
    const pen = Object.assign(add(button, "canvas", "flex:none;width:14px;height:14px"), { width: 42, height: 42 }).getContext("2d");
    pen.fillStyle = css(Looks[Look].Color);
    if (Line) pen.fillRect(0, 18, 42, 6);
    else fillMarker(pen, Shapes[Looks[Look].Shape], 21, 21, 13);
    add(button, "span", "text-align:left;overflow-wrap:anywhere", Name);
    button.setAttribute("aria-pressed", !hidden.has(Look));
    button.disabled = Line;
    button.onclick = () => {
      toggle(Look);
      button.style.opacity = hidden.has(Look) ? 0.3 : 1;
      button.setAttribute("aria-pressed", !hidden.has(Look));
    };
  }
}

function fillTooltip(tip, { description, coordinates, looks, values, pixels }, row) {
  const { Names, Classes, Columns, Axes, Bare, Image, Words } = description;
  const rounded = (value, { Min, Max, Log }) => Log ? Number(value.toPrecision(5)) :
    Number(value.toFixed(Math.max(0, Math.min(100, 4 - exponentOf(Max - Min)))));
  tip.textContent = [
    Names?.[row] || Words.Row.replace("%s", row),
    values ? String(Number(values[row].toPrecision(6))) : Classes[looks[row]],
    ...(Columns ?? []).map(column => `${column.Name}: ${column.Cells[row]}`),
    Bare || Columns ? "" : `(${Axes.map((axis, i) => rounded(coordinates[i][row], axis)).join(", ")})`,
  ].filter(Boolean).map(line => line.length > 300 ? line.slice(0, 300) + "…" : line).join("\n");
  if (!Image) return;
  const { X: width, Y: height } = Image, shades = new ImageData(width, height), zoom = 96 / Math.max(width, height);
  pixels.subarray(row * width * height, (row + 1) * width * height).forEach((shade, i) => shades.data.set([shade, shade, shade, 255], 4 * i));
  const canvas = add(tip, "canvas", `display:block;margin:3px 0;width:${width * zoom}px;height:${height * zoom}px;image-rendering:pixelated`);
  Object.assign(canvas, { width, height }).getContext("2d").putImageData(shades, 0, 0);
}

