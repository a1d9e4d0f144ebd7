// Charts of the last few minutes, with a sample a second.

import { h } from "./dom.js";

const width = 1000, height = 100, gridLines = 4;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// ceiling returns a top for the scale at which each grid line has a round value.
function ceiling(value) {
  const step = value / gridLines, power = 10 ** Math.floor(Math.log10(step));
  return gridLines * power * [1, 2, 2.5, 5, 10].find((m) => m * power >= step);
}

// Each series has a key into the samples, a label and a class. Stacked ones are
// areas. The others are lines, which have a gap where the value is zero.
export function chart(samples, { series, stacked, least, tick, value }) {
  const minutes = Math.max(1, Math.ceil(samples.length / 60)), span = 60 * minutes - 1;
  let below = samples.map(() => 0);
  const layers = series.map(({ key }) => {
    const from = below, to = samples.map((sample, i) => from[i] + sample[key]);
    if (stacked) below = to;
    return { from, to };
  });
  const top = ceiling(Math.max(least, ...layers.flatMap(({ to }) => to)));
  const point = (y, i) => `${width * (1 - (samples.length - 1 - i) / span)},${height * (1 - y / top)}`;

  const shapes = layers.map(({ from, to }, s) => stacked
    ? svg("polygon", { class: series[s].color, points: [...to.map(point), ...from.map(point).reverse()].join(" ") })
    : svg("path", { class: series[s].color, d: to.map((y, i) => (y ? `${to[i - 1] ? "L" : "M"}${point(y, i)}h0` : "")).join("") }));
  const levels = Array.from({ length: gridLines + 1 }, (_, i) => i / gridLines);
  const latest = samples.at(-1) ?? {};
  return [
    h("ul.legend", ...series.map(({ key, label, color }) => h(`li.${color}`, h("span", label), h("b", value(latest[key] ?? 0))))),
    h("div.scale", ...levels.map((level) => h("span", level < 1 ? tick(top * (1 - level)) : "0"))),
    svg("svg", { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", "aria-hidden": true },
      ...levels.map((level) => svg("line", { x2: width, y1: height * level, y2: height * level })), ...shapes),
    h("div.time", h("span", `${minutes} min ago`), h("span", "now")),
  ];
}
