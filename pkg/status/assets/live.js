// The parts of the page that change every second.

import { chart } from "./chart.js";
import { brief, byId, duration, h, several, table, titled, whole } from "./dom.js";

// Every commit is in doubt for a moment, and many wait for a moment.
const noticeableSeconds = 1;

const oldestFirst = (list) => (list ?? []).toSorted((a, b) => (b.Age ?? Infinity) - (a.Age ?? Infinity) || a.Gxid - b.Gxid);
const isLong = ({ Age }) => Age === null || Age >= noticeableSeconds;
const age = ({ Age }) => h("td.number", duration(Age));
const query = (text) => titled(h("td.query", text), text);

export function showLive(live) {
  const transactions = oldestFirst(live.Transactions?.map((t) => (t.Session ? t : { ...t, Age: null })));
  const waits = oldestFirst(live.Waits), doubts = oldestFirst(live.InDoubt).filter(isLong);
  showVerdict(live, waits.filter(isLong), doubts);
  showNodes(live.Nodes);
  showCharts(live.History ?? []);
  showWaits(waits, transactions);
  showDoubts(doubts);
  showTransactions(transactions, waits);
  byId("sessions").textContent = `${transactions.length} open, ${several(live.Sessions, "session")}`;
}

function showVerdict({ Nodes, Damage, Partial }, waits, doubts) {
  const down = Nodes.filter((node) => node.Down);
  byId("verdict").replaceChildren(...[
    down.length ? h("span.pill.bad", `${down.length} of ${Nodes.length} nodes down`) : h("span.pill.good", `All ${Nodes.length} nodes up`),
    Partial && h("span.pill.warn", "A segment is slow to answer"),
    Damage && h("span.pill.bad", `Heuristic damage: ${Damage}`),
    doubts.length && h("span.pill.warn", `${new Set(doubts.map((d) => d.Gxid)).size} in doubt`),
    waits.length && h("span.pill.warn", several(waits.length, "lock wait")),
  ].filter(Boolean));
}

function showNodes(nodes) {
  byId("nodes").replaceChildren(...nodes.map(({ Name, Address, Down }) =>
    h(`li.card.${Down ? "down" : "up"}`,
      h("b", Name), h("span.dim", Address), h(`span.pill.${Down ? "bad" : "good"}`, Down ? "down" : "up"),
      Down && h("small", Down))));
}

function showCharts(samples) {
  byId("rate").replaceChildren(...chart(samples, {
    stacked: true, tick: brief, value: whole,
    series: [
      { key: "TwoPhase", label: "two-phase", color: "plum" },
      { key: "OnePhase", label: "one-phase", color: "blue" },
      { key: "ReadOnly", label: "read-only", color: "teal" },
      { key: "Aborts", label: "aborted", color: "amber" },
    ],
  }));
  byId("latency").replaceChildren(...chart(samples, {
    tick: duration, value: (seconds) => (seconds ? duration(seconds) : "–"),
    series: [{ key: "Median", label: "median", color: "plum" }, { key: "Slowest", label: "99th percentile", color: "amber" }],
  }));
}

function showWaits(waits, transactions) {
  const sessions = new Map(transactions.map((t) => [t.Session, t]));
  const blocker = (id) => id === 0
    ? h("div", "a prepared transaction")
    : h("div", `session ${id} `, sessions.get(id)?.Idle ? h("span.pill.warn", "idle") : "");
  byId("waits").replaceChildren(table(waits, "Nobody waits for a lock.", {
    Waiter: (w) => h("td", `session ${w.Session}`),
    "Waits for": (w) => h("td", ...(w.Blockers ?? []).map(blocker)),
    Lock: (w) => h("td.wide", w.Lock),
    Node: (w) => h("td", w.Node),
    Age: age,
  }));
}

function showDoubts(branches) {
  byId("doubts").replaceChildren(table(branches, "No prepared transaction is kept waiting.", {
    Gxid: (b) => h("td.number", b.Gxid),
    Node: (b) => h("td", b.Node),
    "XA gid": (b) => query(b.XAGid ?? ""),
    Decision: (b) => h("td", b.Decision),
    Age: (b) => (b.Age === null ? h("td.dim", "node down") : age(b)),
  }));
}

function showTransactions(transactions, waits) {
  const waiting = new Set(waits.map((w) => w.Session));
  const doing = (t) => (waiting.has(t.Session) ? h("span.pill.warn", "waiting") : t.Idle ? "idle" : "running");
  byId("transactions").replaceChildren(table(transactions, "No transaction is open.", {
    Gxid: (t) => h("td.number", t.Gxid || ""),
    DtxState: (t) => h("td", h(`span.pill.${!t.Gxid ? "plain" : t.Session ? "state" : "warn"}`, t.State)),
    Session: (t) => h("td.number", t.Session || ""),
    User: (t) => h("td", t.User),
    Activity: (t) => h("td", t.Session ? doing(t) : ""),
    Age: (t) => (t.Session ? age(t) : h("td")),
    "Latest statement": (t) => query(t.Query),
  }));
}
