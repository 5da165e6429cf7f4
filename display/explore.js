// Brings each of the page's Explore pictures to life. Users' text is only ever
// set as textContent or drawn on the canvas, so it cannot become markup.
(() => {
  "use strict";
  const FONT = "12px sans-serif", INK = "#1a1a1a";
  const MARGIN = { left: 62, right: 12, top: 8, bottom: 42 };

  const unpack = (base64, Type) => new Type(Uint8Array.from(atob(base64), c => c.charCodeAt(0)).buffer);
  const number = value => String(Number(value.toPrecision(6)));

  function add(parent, tag, style, text) {
    const element = parent.appendChild(document.createElement(tag));
    element.style.cssText = style;
    element.textContent = text ?? "";
    return element;
  }

  function sharpCanvas(parent, width, height, style) {
    const canvas = add(parent, "canvas", `width:${width}px;${style}`);
    const ratio = Math.max(2, window.devicePixelRatio || 1);
    canvas.width = width * ratio;
    canvas.height = height * ratio;
    const pen = canvas.getContext("2d");
    pen.scale(ratio, ratio);
    return { canvas, pen, ratio };
  }

  function markerCanvas(parent, series, radius) {
    const side = 2 * Math.ceil(1.6 * radius);
    const { canvas, pen } = sharpCanvas(parent, side, side, "vertical-align:middle");
    pen.fillStyle = series.Color;
    for (const corner of series.Marker) pen.lineTo(side / 2 + corner.X * radius, side / 2 - corner.Y * radius);
    pen.fill();
    return { canvas, side };
  }

  function ticks(low, high, most) {
    const power = 10 ** Math.floor(Math.log10((high - low) / most));
    const step = power * [1, 2, 5, 10].find(factor => factor * power * most >= high - low);
    const first = Math.ceil(low / step);
    return Array.from({ length: 20 }, (_, i) => Number(((first + i) * step).toPrecision(14))).filter(v => v <= high);
  }

  // Axis maps shares of the data's range to pixels.
  class Axis {
    constructor(range, from, to) { Object.assign(this, { range, from, to, span: range.Max - range.Min }); }
    reset(extent) { this.low = 0.5 - extent / 2; this.extent = extent; }
    pixel(share) { return this.from + (share - this.low) / this.extent * (this.to - this.from); }
    share(pixel) { return this.low + (pixel - this.from) / (this.to - this.from) * this.extent; }
    value(share) { return this.range.Min + share * this.span; }
    get length() { return Math.abs(this.to - this.from); }
    holds(share) { return share >= this.low && share <= this.low + this.extent; }
    pan(pixels) { this.low -= pixels / (this.to - this.from) * this.extent; }
    zoom(pixel, factor) {
      const fixed = this.share(pixel);
      this.low = fixed - (fixed - this.low) * factor;
      this.extent *= factor;
    }
    ticks(spacing) {
      return ticks(this.value(this.low), this.value(this.low + this.extent), Math.max(2, this.length / spacing))
        .map(value => [String(value), this.pixel((value - this.range.Min) / this.span)]);
    }
  }

  class Explorer {
    constructor(host, data) {
      this.data = data;
      this.xs = unpack(data.X, Float32Array);
      this.ys = unpack(data.Y, Float32Array);
      this.seriesOf = unpack(data.SeriesOf, Uint8Array);
      this.values = data.Values && unpack(data.Values, Float64Array);
      this.hidden = new Set();
      this.x = new Axis(data.Ranges[0], MARGIN.left, data.Width - MARGIN.right);
      this.y = new Axis(data.Ranges[1], data.Height - MARGIN.bottom, MARGIN.top);

      const box = add(host, "div", `display:inline-block;max-width:100%;padding:6px;background:#fff;color:${INK};font:${FONT}`);
      add(box, "div", "font-size:16px;text-align:center;white-space:pre-line", data.Title);
      const row = add(box, "div", "display:flex;gap:8px;align-items:flex-start");
      this.stage = add(row, "div", "position:relative;min-width:0");
      Object.assign(this, sharpCanvas(this.stage, data.Width, data.Height, "max-width:100%;display:block;cursor:crosshair;touch-action:none"));
      this.tip = add(this.stage, "div", "display:none;position:absolute;z-index:1;pointer-events:none;width:max-content;max-width:22em;" +
        "white-space:pre-line;overflow-wrap:anywhere;padding:3px 6px;border-radius:3px;background:#222;color:#fff");
      this.tip.setAttribute("role", "tooltip");
      if (data.Legend) this.addLegend(row);
      add(box, "div", "color:#666;font-size:11px;text-align:center", "Scroll to zoom · drag to pan · double-click to reset");
      this.listen();
      this.reset();
    }

    addLegend(parent) {
      const { Series, LegendTitle, Height, ValueRange } = this.data;
      const legend = add(parent, "div", `flex:none;max-height:${Height}px;max-width:16em;overflow:auto;padding-top:6px`);
      add(legend, "div", "font-size:13px", LegendTitle);
      if (this.values) {
        add(legend, "div", "", number(ValueRange.Max));
        add(legend, "div", `width:14px;height:${Height / 2}px;background:linear-gradient(to top,${Series.slice(0, -1).map(s => s.Color)})`);
        add(legend, "div", "", number(ValueRange.Min));
        return;
      }
      Series.forEach((series, index) => {
        if (!series.Name) return;
        const button = add(legend, "button", "display:block;border:0;background:none;color:inherit;font:inherit;padding:1px 4px;cursor:pointer;text-align:left");
        markerCanvas(button, series, 4.4);
        add(button, "span", "margin-left:4px", series.Name);
        button.setAttribute("aria-pressed", true);
        button.onclick = () => {
          const shown = this.hidden.delete(index) || !this.hidden.add(index);
          button.style.opacity = shown ? 1 : 0.3;
          button.setAttribute("aria-pressed", shown);
          this.draw();
        };
      });
    }

    listen() {
      const { canvas, x, y } = this;
      const place = event => {
        const bounds = canvas.getBoundingClientRect(), scale = this.data.Width / bounds.width;
        return [(event.clientX - bounds.left) * scale, (event.clientY - bounds.top) * scale];
      };
      let grip = null;
      canvas.onpointerdown = event => {
        if (event.button !== 0) return;
        grip = place(event);
        if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
      };
      canvas.onpointerup = canvas.onpointercancel = () => { grip = null; };
      canvas.onpointerleave = () => { this.tip.style.display = "none"; };
      canvas.onpointermove = event => {
        const [px, py] = place(event);
        if (!grip) return this.describe(px, py);
        x.pan(px - grip[0]);
        y.pan(py - grip[1]);
        grip = [px, py];
        this.drawSoon();
      };
      canvas.ondblclick = () => this.reset();
      canvas.addEventListener("wheel", event => {
        event.preventDefault();
        const [px, py] = place(event);
        const factor = Math.exp(Math.max(-0.5, Math.min(0.5, event.deltaY * (event.deltaMode ? 0.06 : 0.002))));
        // Deeper than this, float32 positions would show their grain.
        if (x.extent * factor < 1e-4 || x.extent * factor > 1e3 * this.home) return;
        x.zoom(px, factor);
        y.zoom(py, factor);
        this.drawSoon();
      }, { passive: false });
    }

    reset() {
      const { x, y } = this;
      const unit = Math.max(x.span / x.length, y.span / y.length);
      for (const axis of [x, y]) axis.reset(this.data.Equal ? unit * axis.length / axis.span : 1);
      this.home = x.extent;
      this.draw();
    }

    drawSoon() {
      this.tip.style.display = "none";
      this.frame ??= requestAnimationFrame(() => { this.frame = null; this.draw(); });
    }

    draw() {
      const { pen, x, y, xs, ys, data } = this;
      this.visible = [];
      for (let row = 0; row < xs.length; row++) {
        if (x.holds(xs[row]) && y.holds(ys[row]) && !this.hidden.has(this.seriesOf[row])) this.visible.push(row);
      }
      pen.clearRect(0, 0, data.Width, data.Height);
      const radius = Math.max(0.9, Math.min(0.7 * (x.length * y.length / this.visible.length) ** 0.27, 4.5));
      const scratch = document.createElement("div");
      const stamps = data.Series.map(series => markerCanvas(scratch, series, radius));
      pen.globalAlpha = 0.85;
      for (const row of this.visible) {
        const { canvas, side } = stamps[this.seriesOf[row]];
        pen.drawImage(canvas, x.pixel(xs[row]) - side / 2, y.pixel(ys[row]) - side / 2, side, side);
      }
      pen.globalAlpha = 1;
      this.drawAxes();
    }

    drawAxes() {
      const { pen, x, y, data } = this;
      Object.assign(pen, { font: FONT, fillStyle: INK, textBaseline: "middle", textAlign: "right" });
      pen.fillRect(x.from, y.to, 1, y.length);
      pen.fillRect(x.from, y.from, x.length, 1);
      for (const [label, at] of y.ticks(45)) {
        pen.fillRect(x.from - 4, at, 4, 1);
        pen.fillText(label, x.from - 7, at, MARGIN.left - 24);
      }
      pen.textAlign = "center";
      for (const [label, at] of x.ticks(65)) {
        pen.fillRect(at, y.from, 1, 5);
        pen.fillText(label, at, y.from + 14, 62);
      }
      pen.font = "13px sans-serif";
      pen.fillText(data.Axes[0], (x.from + x.to) / 2, data.Height - 9, x.length);
      pen.save();
      pen.rotate(-Math.PI / 2);
      pen.fillText(data.Axes[1], -(y.from + y.to) / 2, 9, y.length);
      pen.restore();
    }

    describe(px, py) {
      const { x, y, xs, ys, data, tip } = this;
      let nearest = -1, least = 12 ** 2;
      for (const row of this.visible) {
        const distance = (x.pixel(xs[row]) - px) ** 2 + (y.pixel(ys[row]) - py) ** 2;
        if (distance <= least) [nearest, least] = [row, distance];
      }
      tip.style.display = nearest < 0 ? "none" : "block";
      if (nearest < 0) return;
      const coordinate = (axis, share) => Number(axis.value(share).toFixed(Math.max(0, Math.min(100, 4 - Math.floor(Math.log10(axis.span))))));
      tip.textContent = [
        data.Names?.[nearest] || `row ${nearest}`,
        this.values ? number(this.values[nearest]) : data.Series[this.seriesOf[nearest]].Name,
        `(${coordinate(x, xs[nearest])}, ${coordinate(y, ys[nearest])})`,
      ].filter(Boolean).join("\n");
      // It opens towards the middle, where there is room.
      const flip = (at, size) => at > size / 2 ? "calc(-100% - 8px)" : "8px";
      Object.assign(tip.style, {
        left: `${100 * x.pixel(xs[nearest]) / data.Width}%`, top: `${100 * y.pixel(ys[nearest]) / data.Height}%`,
        transform: `translate(${flip(px, data.Width)}, ${flip(py, data.Height)})`,
      });
    }
  }

  // Some notebooks run a copy of this script elsewhere, so it searches the page.
  const root = document.currentScript?.getRootNode() ?? document;
  for (const host of root.querySelectorAll(".eigenbook-explore")) {
    const picture = host.querySelector("img"), source = host.querySelector('script[type="application/json"]');
    if (picture && source) {
      new Explorer(host, JSON.parse(source.textContent));
      picture.remove();
    }
  }
})();
