// Each table's rows per segment.

import { brief, byId, duration, h, several, titled, whole } from "./dom.js";

const maxShown = 60, maxLabelled = 8;
// A table is skewed if a segment has this many times its share, and enough rows to rule chance out.
const skewedRatio = 1.5, skewedRows = 100;

function measure(table) {
  const known = table.Counts.filter(Boolean), rows = known.map((count) => count.Rows);
  const sum = rows.reduce((a, b) => a + b, 0), most = Math.max(0, ...rows), skew = sum ? most * rows.length / sum : 1;
  return {
    ...table, most, skew, skewed: skew >= skewedRatio && most >= skewedRows,
    total: table.Policy === "replicated" ? most : sum,
    estimated: known.some((count) => count.Estimated),
    partial: table.Policy !== "replicated" && known.length < table.Counts.length,
  };
}

function bar(table, count, segment) {
  const fill = h("i"), text = count ? `${count.Estimated ? "≈" : ""}${brief(count.Rows)}` : "?";
  if (count) fill.style.height = `${100 * count.Rows / Math.max(1, table.most)}%`;
  const kind = !count ? ".unknown" : table.skewed && count.Rows === table.most ? ".hot" : "";
  const labels = table.Counts.length <= maxLabelled ? [h("b", text), h("span.dim", `seg${segment}`)] : [];
  return titled(h(`li${kind}`, h("div", fill), ...labels), `seg${segment}: ${count ? several(count.Rows, "row") : "no answer"}`);
}

function tile(table) {
  const total = table.estimated ? `about ${brief(table.total)} rows` : several(table.total, "row");
  return h("article",
    h("h3", titled(h("span", table.Name), table.Name), table.skewed ? h("span.pill.warn", `skew ${table.skew.toFixed(1)}×`) : ""),
    titled(h("p.dim", `${total}${table.partial ? " seen" : ""}, ${table.Policy}`), table.Policy),
    h("ol.bars", ...table.Counts.map((count, segment) => bar(table, count, segment))));
}

export function showTables({ Tables, Age }) {
  const wanted = byId("filter").value.toLowerCase();
  const tables = (Tables ?? []).filter((table) => table.Name.toLowerCase().includes(wanted)).map(measure)
    .sort((a, b) => b.skewed - a.skewed || b.total - a.total);
  byId("tables").replaceChildren(...(tables.length ? tables.slice(0, maxShown).map(tile) : [h("p.empty", "No tables.")]));
  byId("counted").textContent = [
    tables.length > maxShown ? `${maxShown} of ${whole(tables.length)} tables` : several(tables.length, "table"),
    Age < 5 ? "skewed ones first" : `counted ${duration(Age)} ago`,
  ].join(", ");
}
