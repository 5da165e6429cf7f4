// Uses the page as a reader would. The middle point of each plot is found by its colour.
window.requestAnimationFrame = draw => setTimeout(draw); // a headless page has no frames
Element.prototype.setPointerCapture = () => {}; // which refuses a made-up pointer
const drawn = () => new Promise(resolve => setTimeout(resolve, 50));
const [classes, values, space] = document.querySelectorAll(".eigenbook-explore");
const plotOf = host => host.querySelector("canvas");
const blue = (r, g, b) => b > 200 && r < 90;
const yellow = (r, g, b) => r > 240 && g > 220 && b < 80;

function find(host, match) {
  const canvas = plotOf(host), bounds = canvas.getBoundingClientRect();
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let n = 0, x = 0, y = 0;
  for (let i = 0; i < data.length / 4; i++) {
    if (data[4 * i + 3] > 200 && match(data[4 * i], data[4 * i + 1], data[4 * i + 2])) {
      n++, x += i % canvas.width, y += Math.floor(i / canvas.width);
    }
  }
  const scale = bounds.width / canvas.width;
  return { n, clientX: bounds.left + x / n * scale, clientY: bounds.top + y / n * scale };
}

const pointer = (host, type, at) => plotOf(host).dispatchEvent(new PointerEvent(type, at));

function hover(host, at) {
  pointer(host, "pointermove", at);
  const tip = host.querySelector("[role=tooltip]");
  return tip.style.display === "none" ? "" : tip.textContent;
}

const report = { explorers: document.querySelectorAll("[role=tooltip]").length };
const home = find(classes, blue);
const beside = (dx, dy) => ({ clientX: home.clientX + dx, clientY: home.clientY + dy });
const moved = () => Math.round(find(classes, blue).clientX - home.clientX);
report.hover = hover(classes, home);
report.hoverNothing = hover(classes, beside(0, -100));

classes.querySelector("button").click();
report.hiddenPixels = find(classes, blue).n;
report.hiddenHover = hover(classes, home);
plotOf(classes).dispatchEvent(new MouseEvent("dblclick"));
report.resetShows = find(classes, blue).n === home.n;
classes.querySelector("button").click();
classes.querySelector("button").click();
report.shownAgain = find(classes, blue).n === home.n;

pointer(classes, "pointerdown", home);
pointer(classes, "pointermove", beside(30, 0));
pointer(classes, "pointerup", beside(30, 0));
await drawn();
report.panned = moved();
plotOf(classes).dispatchEvent(new MouseEvent("dblclick"));
report.reset = moved() === 0;

plotOf(classes).dispatchEvent(new WheelEvent("wheel", { ...beside(-50, 0), deltaY: -200 }));
await drawn();
report.zoomed = moved() > 10; // away from the pointer

plotOf(classes).dispatchEvent(new MouseEvent("dblclick"));
pointer(classes, "pointerdown", { ...beside(-20, -20), shiftKey: true });
for (const corner of [beside(20, -20), beside(0, 20)]) pointer(classes, "pointermove", corner);
pointer(classes, "pointerup", home);
report.lasso = classes.querySelector("[role=status]").textContent;
classes.parentElement.style.width = "300px";
report.narrowPlot = plotOf(classes).clientWidth;

// Seen from the other side, the left point is as far to the right of the middle one.
const orange = (r, g, b) => r > 240 && g > 150 && g < 190 && b < 60;
const offset = () => find(space, blue).clientX - find(space, orange).clientX, before = offset();
pointer(space, "pointerdown", { clientX: 0, clientY: 0 });
pointer(space, "pointermove", { clientX: 360, clientY: 0 });
await drawn();
report.turned = before < -50 && Math.abs(offset() + before) < 2;

const source = document.querySelector("script[type=module]").textContent;
const roundTicks = new Function(source.slice(0, source.indexOf("class Plane")) + "return roundTicks")();
report.ticks = [roundTicks(-3e9, 5e9, 4), roundTicks(1000000.05, 1000000.25, 3)].map(ticks => ticks.map(tick => tick.label).join(" ")).join("|");

report.hoverValue = hover(values, find(values, yellow));
const shades = values.querySelector("[role=tooltip] canvas").getContext("2d").getImageData(0, 0, 2, 1).data;
report.hoverImage = String([shades[0], shades[4]]);
report.tableColor = getComputedStyle(document.querySelector("td")).color;
report.tableText = document.querySelector("td").textContent;
report.strayImages = document.images.length;
report.markupRan = document.title === "ran";
return report;
