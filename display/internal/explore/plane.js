// Plane shows a scene on two axes. Like Space, it has a frame, projects points
// into it, and moves with the mouse.

class Plane {
  static verb = "Move";

  constructor(description) {
    this.description = description;
    this.axes = description.Axes.map(axis => {
      const scale = axis.Log ? Math.log10 : value => value;
      return { ...axis, scale, start: scale(axis.Min), span: scale(axis.Max) - scale(axis.Min) };
    });
    this.reset();
  }

  // The camera's centre is in shares of the axes, so it suits a new scene too.
  reset() {
    this.camera = { centre: [0.5, 0.5], zoom: 1 };
    this.left = 0;
  }

  layOut(pen, width, height) {
    const { Bare } = this.description;
    const bottom = Bare ? 6 : 26 + (this.axes[0].Name ? 18 : 0);
    const fit = () => this.fit(this.left, 8, width - this.left - (Bare ? 6 : 14), height - 8 - bottom);
    this.left ||= 6;
    fit();
    if (Bare) return;
    // The margin only grows, or the plot would shake while it is dragged.
    this.left = Math.min(width / 2, Math.max(this.left, widest(pen, this.ticks(pen, 1)) + (this.axes[1].Name ? 30 : 12)));
    fit();
  }

  // fit finds the frame, and how many pixels long each whole axis is.
  fit(x, y, roomX, roomY) {
    const { Aspect } = this.description, room = [roomX, roomY];
    const unit = Math.min(...this.axes.map((axis, i) => room[i] / axis.span));
    const whole = Aspect === "free" ? room : this.axes.map(axis => unit * axis.span);
    const [width, height] = Aspect === "frame" ? whole : room;
    this.frame = { x: x + (roomX - width) / 2, y: y + (roomY - height) / 2, width, height };
    this.middle = [x + roomX / 2, y + roomY / 2];
    this.lengths = [whole[0] * this.camera.zoom, -whole[1] * this.camera.zoom];
  }

  pixel(i, scaled) {
    const { start, span } = this.axes[i];
    return this.middle[i] + ((scaled - start) / span - this.camera.centre[i]) * this.lengths[i];
  }

  project(coordinates, screen) {
    [screen.x, screen.y].forEach((pixels, i) => {
      const values = coordinates[i], { Log } = this.axes[i];
      for (let n = 0; n < values.length; n++) pixels[n] = this.pixel(i, Log ? Math.log10(values[n]) : values[n]);
    });
  }

  drag(...moved) {
    moved.forEach((pixels, i) => { this.camera.centre[i] -= pixels / this.lengths[i]; });
  }

  zoom(at, factor) {
    at.forEach((pixel, i) => { this.camera.centre[i] += (pixel - this.middle[i]) / this.lengths[i] * (1 - 1 / factor); });
    this.lengths = this.lengths.map(length => length * factor);
    this.camera.zoom *= factor;
  }

  ticks(pen, i) {
    const { start, span, Log } = this.axes[i], pixels = i ? this.frame.height : this.frame.width;
    const centre = start + this.camera.centre[i] * span, reach = Math.abs(pixels / this.lengths[i]) * span / 2 * (1 + 1e-9);
    const ticksFor = most => (Log ? logTicks : roundTicks)(centre - reach, centre + reach, most);
    return i ? ticksFor(pixels / 42) : spacedTicks(pen, ticksFor, pixels);
  }

  drawAxes(pen, canvasWidth) {
    const { x, y, width, height } = this.frame, floor = y + height;
    pen.setLineDash([5, 4]);
    for (const { Axis, Value } of this.description.Guides ?? []) {
      const at = this.pixel(Axis, this.axes[Axis].scale(Value));
      if (Axis === 0 && x <= at && at <= x + width) strokeThrough(pen, AXIS, 1.2, [at, y], [at, floor]);
      if (Axis === 1 && y <= at && at <= floor) strokeThrough(pen, AXIS, 1.2, [x, at], [x + width, at]);
    }
    pen.setLineDash([]);
    if (this.description.Bare) return;
    strokeThrough(pen, AXIS, 1, [x, y], [x, floor], [x + width, floor]);
    pen.textAlign = "right";
    for (const { at, label } of this.ticks(pen, 1)) {
      strokeThrough(pen, AXIS, 1, [x - 4, this.pixel(1, at)], [x, this.pixel(1, at)]);
      pen.fillText(label, x - 7, this.pixel(1, at));
    }
    pen.textAlign = "center";
    for (const { at, label } of this.ticks(pen, 0)) {
      const pixel = this.pixel(0, at);
      strokeThrough(pen, AXIS, 1, [pixel, floor], [pixel, floor + 4]);
      if (pixel + pen.measureText(label).width / 2 <= canvasWidth) pen.fillText(label, pixel, floor + 14);
    }
    writeTurned(pen, this.axes[0].Name, x + width / 2, floor + 34, 0, width);
    writeTurned(pen, this.axes[1].Name, x - this.left + 10, y + height / 2, -Math.PI / 2, height);
  }
}

