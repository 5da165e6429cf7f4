// Space shows a scene in a box that turns, seen as chart.Space sees it.

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const replaced = (list, index, value) => list.map((old, i) => i === index ? value : old);
const radians = degrees => degrees * Math.PI / 180;

class Space {
  static verb = "Turn";

  constructor(description) {
    this.description = description;
    this.axes = description.Axes.map(axis => ({ ...axis, middle: axis.Min / 2 + axis.Max / 2 }));
    this.reset();
  }

  reset() { this.camera = { azimuth: this.description.Azimuth, elevation: this.description.Elevation, zoom: 1, shift: [0, 0] }; }

  layOut(pen, width, height) {
    const { azimuth, elevation, zoom, shift } = this.camera, { sin, cos } = Math;
    const a = radians(azimuth), e = radians(elevation);
    this.right = [-sin(a), cos(a), 0];
    this.up = [-sin(e) * cos(a), -sin(e) * sin(a), cos(e)];
    this.near = [cos(e) * cos(a), cos(e) * sin(a), sin(e)];
    // The box fits at every azimuth, so it keeps its size while it goes round.
    const half = this.axes.map(axis => (axis.Max - axis.Min) / axis.Unit / 2), across = Math.hypot(half[0], half[1]);
    const upwards = half[2] * cos(e) + across * Math.abs(sin(e)), margin = this.description.Bare ? 4 : 40;
    this.scale = zoom * Math.max(10, Math.min((width / 2 - margin) / across, (height / 2 - 0.8 * margin) / upwards));
    this.middle = [width / 2 + shift[0], height / 2 - margin / 4 + shift[1]];
    this.frame = { x: 0, y: 0, width, height };
  }

  pixel(point) {
    const v = point.map((value, i) => (value - this.axes[i].middle) / this.axes[i].Unit);
    return [this.middle[0] + this.scale * dot(this.right, v), this.middle[1] - this.scale * dot(this.up, v)];
  }

  // project gives depths from -1 to 1, the nearest greatest.
  project([xs, ys, zs], screen) {
    const [mx, my, mz] = this.axes.map(axis => axis.middle);
    const along = (pixels, origin, direction, scale) => {
      const [kx, ky, kz] = direction.map((d, i) => d * scale / this.axes[i].Unit);
      for (let n = 0; n < xs.length; n++) pixels[n] = origin + kx * (xs[n] - mx) + ky * (ys[n] - my) + kz * (zs[n] - mz);
    };
    along(screen.x, this.middle[0], this.right, this.scale);
    along(screen.y, this.middle[1], this.up, -this.scale);
    along(screen.depth ??= new Float32Array(xs.length), 0, this.near, 1);
  }

  drag(dx, dy) {
    this.camera.azimuth -= dx / 2;
    this.camera.elevation = Math.max(-90, Math.min(this.camera.elevation + dy / 2, 90));
  }

  zoom(at, factor) {
    at.forEach((pixel, i) => {
      const moved = (this.middle[i] - pixel) * (factor - 1);
      this.camera.shift[i] += moved;
      this.middle[i] += moved;
    });
    this.camera.zoom *= factor;
  }

  drawAxes(pen) {
    if (this.description.Bare) return;
    const corner = sign => this.axes.map((axis, i) => (this.near[i] < 0) === (sign < 0) ? axis.Max : axis.Min);
    const near = corner(1), far = corner(-1), towards = (point, i) => this.pixel(replaced(point, i % 3, near[i % 3]));
    ["#f7f7f7", "#f3f3f3", "#fafafa"].forEach((color, i) => {
      pen.fillStyle = color;
      pen.beginPath();
      for (const at of [this.pixel(far), towards(far, i + 1), this.pixel(replaced(near, i, far[i])), towards(far, i + 2)]) pen.lineTo(...at);
      pen.fill();
    });
    // Numbers go along the floor's two near edges and the leftmost upright one.
    const floor = replaced(near, 2, far[2]), upright = towards(far, 0)[0] < towards(far, 1)[0] ? 0 : 1;
    Object.assign(pen, { fillStyle: INK, textAlign: "center" });
    [floor, floor, replaced(far, upright, near[upright])].forEach((edge, i) => {
      const axis = this.axes[i], at = value => this.pixel(replaced(edge, i, value));
      const from = at(axis.Min), to = at(axis.Max), length = Math.hypot(to[0] - from[0], to[1] - from[1]);
      const ticks = spacedTicks(pen, most => roundTicks(axis.Min, axis.Max, Math.min(most, 20)), length);
      for (const tick of ticks) {
        const foot = replaced(far, i, tick.at);
        strokeThrough(pen, "#d8d8d8", 0.8, towards(foot, i + 1), this.pixel(foot), towards(foot, i + 2));
      }
      strokeThrough(pen, AXIS, 1, from, to);
      if (length > 28) this.annotate(pen, axis, ticks, at, length); // one seen end on has no room
    });
  }

  // annotate writes an axis's numbers and name on the side away from the centre.
  annotate(pen, axis, ticks, at, length) {
    const from = at(axis.Min), to = at(axis.Max), centre = at(axis.middle);
    const slope = Math.abs(to[0] - from[0]) < 1e-6 ? -Math.PI / 2 : Math.atan((to[1] - from[1]) / (to[0] - from[0]));
    let out = [-Math.sin(slope), Math.cos(slope)];
    if (out[0] * (centre[0] - this.middle[0]) + out[1] * (centre[1] - this.middle[1]) < 0) out = out.map(d => -d);
    const beyond = (point, pixels) => point.map((value, i) => value + out[i] * pixels);
    const reach = Math.abs(out[0]) * widest(pen, ticks) / 2 + Math.abs(out[1]) * 6;
    for (const tick of ticks) {
      strokeThrough(pen, AXIS, 1, at(tick.at), beyond(at(tick.at), 4));
      pen.fillText(tick.label, ...beyond(at(tick.at), 7 + reach));
    }
    writeTurned(pen, axis.Name, ...beyond(centre, 16 + 2 * reach), slope, Math.max(80, length));
  }
}

