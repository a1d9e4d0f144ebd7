// Uses the status page as an operator would, while things go wrong.
// usage: node status_page.mjs CHROMIUM CLUSTER_DIRECTORY, with the PG* variables set.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { chromium } from "playwright-core";

const [executablePath, dir] = process.argv.slice(2);
const script = fileURLToPath(new URL("../../scripts/cluster.sh", import.meta.url));
const cluster = (...args) => execFileSync(script, [...args, "--dir", dir], { encoding: "utf8" });
const password = readFileSync(`${dir}/password`, "utf8").trim();
const url = cluster("start").match(/Status page: (\S+)/)[1];
const markup = "<img src=x onerror=alert(1)>";

async function connect() {
  const client = new pg.Client({ password });
  client.on("error", () => {}); // the coordinator is killed at the end
  await client.connect();
  return client;
}

const browser = await chromium.launch({
  executablePath, args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
const page = await browser.newPage();
const complaints = [];
page.on("pageerror", (error) => complaints.push(error.message));
page.on("console", (message) => message.text().startsWith("Failed to load resource") || complaints.push(message.text()));
page.on("request", (request) => request.url().startsWith(`${url}/`) || complaints.push(request.url()));

// sees waits for a visible element that holds all of the texts.
const sees = (selector, ...texts) =>
  texts.reduce((found, hasText) => found.filter({ hasText }), page.locator(selector)).first().waitFor();

async function logIn(user, secret) {
  await page.getByLabel("User").fill(user);
  await page.getByLabel("Password").fill(secret);
  await page.getByRole("button", { name: "Log in" }).click();
}

async function login(a) {
  await a.query("CREATE ROLE clerk LOGIN PASSWORD 'pear'");
  for (const [user, secret] of [["postgres", "wrong"], ["clerk", "pear"]]) {
    await page.goto(url);
    await logIn(user, secret);
    await sees("#refusal", "not a superuser");
    assert.equal(await page.locator("#nodes li").count(), 0);
  }
  await a.query("ALTER ROLE clerk SUPERUSER");
  await logIn("clerk", "pear");
  await sees("#verdict", "All 4 nodes up");
  await a.query("ALTER ROLE clerk NOSUPERUSER");
  await sees("#refusal", "log in again");
  await logIn("postgres", password);
  await sees("#verdict", "All 4 nodes up");
  await page.reload();
  await sees("#tables", "No tables");
}

async function tables(a) {
  await a.query(`
    CREATE TABLE even (k int PRIMARY KEY, v int); INSERT INTO even SELECT g, 0 FROM generate_series(1, 900) g;
    DELETE FROM even WHERE k > 600;
    CREATE TABLE "${markup}" (k int) DISTRIBUTED BY (k); INSERT INTO "${markup}" SELECT 1 FROM generate_series(1, 500);
    CREATE TABLE copied (k int) DISTRIBUTED REPLICATED; INSERT INTO copied VALUES (1), (2);
    CREATE SCHEMA s; CREATE TABLE s.large (k int) DISTRIBUTED RANDOMLY; INSERT INTO s.large SELECT generate_series(1, 3000000)`);
  await sees("#tables article:first-child", markup, "skew 3.0×", "500 rows, by k");
  await sees("#tables article", "copied", "2 rows, replicated");
  await sees("#tables article", "s.large", /about (2\.9\d?|3|3\.0\d)M rows, randomly/);
  const heights = await page.evaluate(() =>
    [...document.querySelectorAll("#tables article:first-child i")].map((bar) => bar.offsetHeight > 0));
  assert.deepEqual(heights, [false, true, false]);

  await page.getByLabel("Find a table").fill("EVEN");
  const { rows } = await a.query("SELECT count(*) FROM even GROUP BY gp_segment_id ORDER BY gp_segment_id");
  assert.deepEqual(await page.locator("#tables .bars b").allTextContents(), rows.map((row) => row.count));
  await page.getByLabel("Find a table").fill("");
}

async function charts(a) {
  let busy = true;
  const load = (async () => { while (busy) await a.query("UPDATE even SET v = v + 1 WHERE k < 10"); })();
  await sees("#rate .legend li", /two-phase[1-9]/);
  await sees("#latency .legend li", /median[\d.]+ m?s/);
  busy = false;
  await load;
  assert.match(await page.locator("#latency path").first().getAttribute("d"), /^M[\d.]+,[\d.]+/);
}

async function waits(a, b) {
  await a.query(`BEGIN; UPDATE even SET v = length('${markup}') WHERE k = 1; LOCK copied`);
  const waiting = b.query("UPDATE even SET v = 1 WHERE k = 1; ALTER ROLE clerk PASSWORD 'plum'");
  await sees("#waits tr", `session ${b.processID}session ${a.processID} idle`, "seg1");
  await sees("#verdict", "1 lock wait");
  await sees("#transactions tr", "Active Distributed", "idle", markup);
  await sees("#transactions tr", "waiting", "PASSWORD '********'");
  await sees("#tables article", "copied", "2 rows");

  await a.query(`PREPARE TRANSACTION '${markup}'`);
  await sees("#doubts tr", "seg1", markup, "awaiting manager", / s$/);
  await sees("#waits tr", "a prepared transaction");
  await sees("#verdict", "1 in doubt");
  assert.equal(await page.locator("img[src=x]").count(), 0);
  await a.query(`COMMIT PREPARED '${markup}'`);
  await waiting;
  await sees("#waits", "Nobody waits");
}

async function failures() {
  const pid = Number(readFileSync(`${dir}/seg2/node.lock`, "utf8"));
  process.kill(pid, "SIGSTOP");
  await sees("#verdict", "slow to answer");
  cluster("kill", "seg2");
  await sees("#verdict", "1 of 4 nodes down");
  await sees("#nodes .down", "seg2");
  await sees("#tables article:has(.unknown)", "even", "rows seen");

  cluster("kill", "qd");
  await sees("#verdict", "does not answer");
  cluster("start");
  await sees("#refusal", "log in again");
  await logIn("postgres", password);
  await sees("#verdict", "All 4 nodes up");
  await page.getByRole("button", { name: "Log out" }).click();
  await sees("#login");
}

try {
  const [a, b] = [await connect(), await connect()];
  for (const step of [login, tables, charts, waits, failures]) await step(a, b);
  assert.deepEqual(complaints, []);
} catch (error) {
  console.error(error, complaints, await page.locator("body").innerText());
  process.exitCode = 1;
}
await browser.close();
process.exit();
