// Logging in, and asking the coordinator for news.

import { byId, h } from "./dom.js";
import { showLive } from "./live.js";
import { showTables } from "./tables.js";

const pollMs = 1000, patienceMs = { live: 5000, tables: 60000 };
const login = byId("login"), page = byId("page");
let paused = false, counts = { Tables: [], Age: 0 };

function showLogin(reason) {
  sessionStorage.clear();
  page.hidden = true;
  login.hidden = false;
  byId("refusal").textContent = reason;
  login.elements.password.focus();
}

// ask returns null if the token is refused.
async function ask(what) {
  const headers = { Authorization: `Bearer ${sessionStorage.token}` };
  const response = await fetch(`api/${what}`, { headers, signal: AbortSignal.timeout(patienceMs[what]) });
  if (response.status === 401) {
    showLogin(await response.text());
    return null;
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// poll asks for nothing while nobody looks.
async function poll(what, show, failed) {
  for (;;) {
    const wanted = () => !page.hidden && !paused && !document.hidden;
    const answer = wanted() && await ask(what).catch(failed);
    if (answer && wanted()) show(answer);
    await new Promise((wake) => setTimeout(wake, page.hidden ? pollMs / 10 : pollMs));
  }
}

function lost() {
  page.classList.add("stale");
  byId("verdict").replaceChildren(h("span.pill.bad", "The coordinator does not answer"));
}

login.onsubmit = async (event) => {
  event.preventDefault();
  const { user, password } = login.elements;
  try {
    const response = await fetch("api/login", { method: "POST", body: JSON.stringify({ User: user.value, Password: password.value }) });
    password.value = "";
    if (!response.ok) return showLogin(await response.text());
    sessionStorage.token = await response.json();
    login.hidden = true;
    page.hidden = false;
  } catch {
    showLogin("The coordinator does not answer.");
  }
};

byId("logout").onclick = () => {
  sessionStorage.clear();
  location.reload();
};
byId("pause").onclick = ({ target }) => {
  paused = !paused;
  target.textContent = paused ? "Resume" : "Pause";
  target.classList.toggle("primary", paused);
};
byId("filter").oninput = () => showTables(counts);

if (sessionStorage.token) page.hidden = false;
else showLogin("");
poll("live", (live) => {
  page.classList.remove("stale");
  showLive(live);
}, lost);
poll("tables", (answer) => showTables(counts = answer), () => {});
