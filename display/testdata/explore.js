// Uses the page as a reader would. The middle point of each plot is found by its colour.
window.requestAnimationFrame = draw => setTimeout(draw); // a headless page has no frames
const drawn = () => new Promise(resolve => setTimeout(resolve, 50));
const [classes, values] = document.querySelectorAll(".eigenbook-explore");
const plotOf = host => host.querySelector("canvas");
const blue = (r, g, b) => b > 200 && r < 90;
const yellow = (r, g, b) => r > 240 && g > 220 && b < 60;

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

report.hoverValue = hover(values, find(values, yellow));
report.tableColor = getComputedStyle(document.querySelector("td")).color;
report.tableText = document.querySelector("td").textContent;
report.strayImages = document.images.length;
report.title = document.title;
return report;
