// Elements and numbers. A string only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

// h("td.number", ...children) makes an element with those classes.
export function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

export function titled(element, title) {
  element.title = title;
  return element;
}

// table takes a map from each heading to the function that makes its cell.
export function table(rows, whenEmpty, columns) {
  if (rows.length === 0) return h("p.empty", whenEmpty);
  return h("table",
    h("thead", h("tr", ...Object.keys(columns).map((heading) => h("th", heading)))),
    h("tbody", ...rows.map((row) => h("tr", ...Object.values(columns).map((cell) => cell(row))))));
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
export const brief = (n) => compact.format(n);
export const whole = (n) => Math.round(n).toLocaleString("en");
export const several = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;

export function duration(seconds) {
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]].find(([size]) => seconds >= size) ?? [0.001, "ms"];
  const amount = Math.max(0, seconds / size);
  return `${amount < 10 ? Number(amount.toPrecision(2)) : Math.round(amount)} ${unit}`;
}
