// Explorer is the figure: it lays out the parts, and answers the mouse.

const MANY = 20000;

class Explorer {
  // onSelect is given a bit for each row whenever the reader draws a lasso.
  constructor(host, onSelect) {
    Object.assign(this, { onSelect, hidden: new Set(), selected: null, lassoing: false });
    // White in any theme, as the plain picture is.
    this.box = add(host, "div", `box-sizing:border-box;max-width:100%;padding:6px;background:#fff;color:${INK};font:${FONT}`);
    this.box.className = "eigenbook-explore tex2jax_ignore mathjax_ignore";
    this.title = add(this.box, "div", "font-size:16px;text-align:center;white-space:pre-line;overflow-wrap:anywhere");
    const row = add(this.box, "div", "display:flex;flex-wrap:wrap;gap:4px 8px;align-items:flex-start");
    this.stage = add(row, "div", "position:relative;flex:1 1 280px;min-width:0"); // any narrower, and the legend goes below
    this.canvas = add(this.stage, "canvas", "display:block;width:100%;height:100%;touch-action:none");
    this.pen = this.canvas.getContext("2d", { willReadFrequently: true });
    this.tip = add(this.stage, "div", "display:none;position:absolute;z-index:1;pointer-events:none;width:max-content;max-width:22em;" +
      "white-space:pre-line;overflow-wrap:anywhere;padding:3px 6px;border-radius:3px;background:#222;color:#fff");
    this.tip.setAttribute("role", "tooltip");
    this.legend = add(row, "div", "flex:none;box-sizing:border-box;max-width:min(17em,100%);overflow:auto;padding-top:6px");
    this.notes = add(this.box, "div", "color:#666;font-size:11px;text-align:center;white-space:pre-line;overflow-wrap:anywhere");
    this.addTools();
    this.listen();
    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(this.stage);
  }

  addTools() {
    const bar = add(this.box, "div", "display:flex;flex-wrap:wrap;gap:4px;align-items:center;margin-top:4px;color:#666;font-size:11px");
    const tool = onclick => Object.assign(
      add(bar, "button", `border:1px solid #bbb;border-radius:3px;background:#fff;color:${INK};font:inherit;padding:2px 8px;cursor:pointer`), { onclick });
    this.modes = [tool(() => this.setMode(false)), tool(() => this.setMode(true))];
    this.tools = [...this.modes, tool(() => this.reset())];
    this.status = add(bar, "span", "margin-left:4px");
    this.status.setAttribute("role", "status");
  }

  setMode(lassoing) {
    this.lassoing = lassoing;
    this.canvas.style.cursor = lassoing ? "crosshair" : "grab";
    this.modes.forEach((button, i) => {
      button.setAttribute("aria-pressed", lassoing === Boolean(i));
      button.style.background = lassoing === Boolean(i) ? "#dbe9f8" : "#fff";
    });
  }

  // show keeps the reader's point of view, if the scene is of the same kind as the last.
  show(description, buffers) {
    const typed = (name, Type) => buffers[name] && new Type(buffers[name]);
    const coordinates = description.Axes.map((_, i) => typed("xyz"[i], Float64Array));
    const view = new (coordinates.length === 3 ? Space : Plane)(description), last = this.scene?.description;
    const same = (...keys) => keys.every(key => JSON.stringify(last?.[key]) === JSON.stringify(description[key]));
    if (view.constructor === this.view?.constructor && same("Azimuth", "Elevation")) view.camera = this.view.camera;
    if (!same("Classes")) this.hidden.clear();
    this.view = view;
    this.scene = {
      description, coordinates, looks: typed("looks", Uint16Array), values: typed("values", Float64Array),
      edges: typed("edges", Uint32Array), pixels: typed("pixels", Uint8Array),
    };
    this.screen = { x: new Float32Array(coordinates[0].length), y: new Float32Array(coordinates[0].length) };
    this.box.style.width = `${description.Width}px`;
    this.stage.style.height = `${description.Height}px`;
    this.title.textContent = description.Title;
    this.notes.textContent = description.Notes;
    [view.constructor.verb, "Lasso", "Reset"].forEach((word, i) => { this.tools[i].textContent = description.Words[word]; });
    this.setMode(this.lassoing);
    this.showLegend();
    this.select(this.selected);
  }

  showLegend() {
    fillLegend(this.legend, this.scene.description, this.hidden, look => {
      if (!this.hidden.delete(look)) this.hidden.add(look);
      this.draw();
    });
  }

  select(bits) {
    const { Rows, Words } = this.scene.description;
    let count = 0;
    for (let row = 0; bits && row < Rows; row++) count += isSet(bits, row);
    this.selected = count ? bits : null;
    this.status.textContent = count ? Words.Selected.replace("%s", count) : Words.Hint;
    this.draw();
  }

  reset() {
    this.view.reset();
    this.hidden.clear();
    this.showLegend();
    this.draw();
  }

  listen() {
    const { canvas } = this;
    const place = event => {
      const bounds = canvas.getBoundingClientRect();
      return [event.clientX - bounds.left, event.clientY - bounds.top];
    };
    let grip = null;
    canvas.onmousedown = event => { if (event.shiftKey) event.stopPropagation(); }; // or JupyterLab selects cells
    canvas.onpointerdown = event => {
      if (event.button !== 0) return;
      grip = place(event);
      this.loop = this.lassoing || event.shiftKey ? [grip] : null;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = event => {
      const at = place(event);
      if (!grip) return this.hover(...at);
      if (this.loop) this.loop.push(at);
      else this.view.drag(at[0] - grip[0], at[1] - grip[1]);
      grip = at;
      this.drawSoon();
    };
    canvas.onpointerup = canvas.onpointercancel = event => {
      const { loop } = this;
      grip = this.loop = null;
      if (!loop || event.type !== "pointerup") return;
      const bits = enclosed(loop, this.visible, this.scene.description.Rows, this.screen);
      this.select(bits);
      this.onSelect(bits);
    };
    canvas.onpointerleave = () => { this.tip.style.display = "none"; };
    canvas.ondblclick = () => this.reset();
    canvas.addEventListener("wheel", event => {
      event.preventDefault();
      const factor = Math.exp(-Math.max(-0.5, Math.min(0.5, event.deltaY * (event.deltaMode ? 0.06 : 0.002))));
      const zoom = this.view.camera.zoom * factor;
      if (zoom < 0.01 || zoom > 1e6) return;
      this.view.zoom(place(event), factor);
      this.drawSoon();
    }, { passive: false });
  }

  drawSoon() {
    this.tip.style.display = "none";
    this.request ??= requestAnimationFrame(() => { this.request = null; this.draw(true); });
  }

  draw(moving = false) {
    const { canvas, pen, scene, screen, view } = this, { clientWidth: width, clientHeight: height } = this.stage;
    if (!scene || width === 0) return; // not on the page yet
    const { description } = scene;
    // Few points can afford a fine grid. Many get the screen's own only once they rest.
    const sharp = Math.max(window.devicePixelRatio, description.Rows < MANY ? 2 : 1), ratio = moving && description.Rows >= MANY ? 1 : sharp;
    clearTimeout(this.sharpening);
    if (ratio < sharp) this.sharpening = setTimeout(() => this.draw(), 200);
    const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, width + 1, height + 1);
    Object.assign(pen, { font: FONT, fillStyle: INK, textBaseline: "middle" });
    view.layOut(pen, width, height);
    view.project(scene.coordinates, screen);
    view.drawAxes(pen, width);
    this.visible = this.findVisible();

    const { frame } = view, roomEach = frame.width * frame.height / this.visible.length;
    const radius = description.Radius || Math.max(0.75, Math.min(0.7 * roomEach ** 0.27, 4.5));
    pen.save();
    pen.beginPath();
    pen.rect(frame.x, frame.y, frame.width, frame.height);
    pen.clip();
    if (scene.edges) drawEdges(pen, scene.edges, screen);
    paintPoints(pen, ratio, scene, screen, this.visible, radius, this.selected);
    drawNotes(pen, description, screen, radius, frame);
    pen.restore();
    if (this.loop) strokeThrough(pen, INK, 1.2, ...this.loop, this.loop[0]);
  }

  // findVisible lists the points on show, in the order of their drawing.
  findVisible() {
    const { scene: { description, looks }, screen, view: { frame } } = this;
    const shown = Uint8Array.from(description.Looks, (_, look) => !this.hidden.has(look)), found = new Uint32Array(looks.length);
    let count = 0;
    for (let n = 0; n < looks.length; n++) {
      if (looks[n] !== UNMARKED && shown[looks[n]] && inFrame(frame, screen.x[n], screen.y[n])) found[count++] = n;
    }
    return screen.depth ? backToFront(found.subarray(0, count), screen.depth) : found.subarray(0, count);
  }

  hover(px, py) {
    const { screen: { x, y }, tip, stage } = this, rows = this.scene.description.Rows;
    let nearest = -1, least = 12 ** 2;
    for (const n of this.visible ?? []) {
      const distance = (x[n] - px) ** 2 + (y[n] - py) ** 2;
      if (distance <= least && n < rows) [nearest, least] = [n, distance];
    }
    tip.style.display = nearest < 0 ? "none" : "block";
    if (nearest < 0) return;
    fillTooltip(tip, this.scene, nearest);
    // It opens towards the middle, and stays inside: a notebook clips what sticks out.
    const start = (at, size, room) => `${Math.max(0, Math.min(at > room / 2 ? at - size - 8 : at + 8, room - size))}px`;
    tip.style.left = start(x[nearest], tip.offsetWidth, stage.clientWidth);
    tip.style.top = start(y[nearest], tip.offsetHeight, stage.clientHeight);
  }
}

