// Charts of the last few minutes, with a sample a second.

import { h } from "./dom.js";

const width = 1000, height = 100, gridLines = 4;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// A scale has the round values of its grid lines, and places a value between 0 and 1.
function linearScale(values) {
  const least = Math.max(gridLines, ...values) / gridLines, power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((m) => m * power >= least);
  return { ticks: Array.from({ length: gridLines + 1 }, (_, i) => i * step), place: (y) => y / (gridLines * step) };
}

function logScale(values) {
  const logs = values.filter(Boolean).map(Math.log10);
  const low = Math.floor(Math.min(-3, ...logs)), high = Math.ceil(Math.max(-2, ...logs));
  return { ticks: Array.from({ length: high - low + 1 }, (_, i) => 10 ** (low + i)), place: (y) => (Math.log10(y) - low) / (high - low) };
}

// Each series has a key into the samples, a label and a class. Stacked ones are
// areas. The others are lines, with gaps for zeros, on a scale that one outlier cannot flatten.
export function chart(samples, { series, stacked, tick, value }) {
  const minutes = Math.max(1, Math.ceil(samples.length / 60)), span = 60 * minutes - 1;
  let below = samples.map(() => 0);
  const layers = series.map(({ key }) => {
    const from = below, to = samples.map((sample, i) => from[i] + sample[key]);
    if (stacked) below = to;
    return { from, to };
  });
  const { ticks, place } = (stacked ? linearScale : logScale)(layers.flatMap(({ to }) => to));
  const level = (y) => height * (1 - place(y));
  const point = (y, i) => `${width * (1 - (samples.length - 1 - i) / span)},${level(y)}`;

  const shapes = layers.map(({ from, to }, s) => stacked
    ? svg("polygon", { class: series[s].color, points: [...to.map(point), ...from.map(point).reverse()].join(" ") })
    : svg("path", { class: series[s].color, d: to.map((y, i) => (y ? `${to[i - 1] ? "L" : "M"}${point(y, i)}h0` : "")).join("") }));
  const latest = samples.at(-1) ?? {};
  return [
    h("ul.legend", ...series.map(({ key, label, color }) => h(`li.${color}`, h("span", label), h("b", value(latest[key] ?? 0))))),
    h("div.scale", ...ticks.toReversed().map((y) => h("span", tick(y)))),
    svg("svg", { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", "aria-hidden": true },
      ...ticks.map((y) => svg("line", { x2: width, y1: level(y), y2: level(y) })), ...shapes),
    h("div.time", h("span", `${minutes} min ago`), h("span", "now")),
  ];
}
