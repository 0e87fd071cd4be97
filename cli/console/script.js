// The console's page. Text from apps and agents is only ever added as text nodes.
const REFRESH_MS = 700;
const token = new URLSearchParams(location.search).get("token");
const byId = (id) => document.getElementById(id);
const switches = [...byId("switches").querySelectorAll("[name]")];

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

async function post(path, body) {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The console has stopped. Run agent-desktop console again.")));
  if (!response.ok) throw new Error(await response.text());
  const { ok, data, error } = await response.json();
  if (!ok) throw new Error(error.message);
  return data;
}

const run = (command, args) => post("/run", { command, args });

const problems = new Map();

/** Runs `work`, and shows its failure until that same kind of work next succeeds. */
async function attempt(kind, work) {
  await work().then(() => problems.delete(kind), (error) => problems.set(kind, error.message));
  byId("problem").textContent = [...new Set(problems.values())].join(" ");
  byId("problem").hidden = problems.size === 0;
}

const perform = (command, args) => attempt("change", () => run(command, args)).then(refresh);

const drawn = new Map();

/** Redraws only on a change, so that a button is never replaced under the pointer. */
function draw(id, items, render, empty) {
  const state = JSON.stringify(items);
  if (drawn.get(id) === state) return;
  drawn.set(id, state);
  byId(id).replaceChildren(...items.length > 0 ? items.map(render) : [empty]);
}

function approvalCard({ id, summary, preview, expires_at }) {
  const button = (label, command, className) =>
    element("button", { type: "button", className, onclick: () => perform(command, { id }) }, label);
  return element(
    "article",
    {},
    element("p", {}, summary),
    preview && element("blockquote", {}, preview),
    button("Approve", "approvals approve", "primary"),
    button("Skip", "approvals skip", ""),
    element("small", {}, `until ${new Date(expires_at).toLocaleTimeString()}`),
  );
}

function activityRow({ at, caller, agent, action, keys, role, label, app, route, outcome, code, delivery }) {
  const cell = (text, properties) => element("td", properties, text);
  const detail = code ?? { delivered_verified: "read back", delivered_unverified: "sent, not read back" }[delivery];
  return element(
    "tr",
    {},
    cell(new Date(at).toLocaleTimeString()),
    cell(agent ?? caller.replace(/^.*[\\/]/, ""), { title: caller }),
    cell([action, keys, role, label && `“${label}”`].filter(Boolean).join(" ")),
    cell(app),
    cell(route),
    element("td", {}, element("b", { className: outcome }, outcome), detail && ` ${detail}`),
  );
}

function showPolicy(policy) {
  for (const control of switches) control[control.type === "checkbox" ? "checked" : "value"] = policy[control.name];
  byId("state").textContent = !policy.enabled ? "Off" : policy.paused ? "Paused" : "Agents may act";
  byId("state").className = policy.enabled && !policy.paused ? "pass" : "fail";
  byId("pause").textContent = policy.paused ? "Resume" : "Pause";
}

function refresh() {
  return Promise.all([
    attempt("policy", async () => showPolicy(await run("policy show"))),
    attempt("lists", async () => {
      const [{ approvals }, { rows }] = await Promise.all([run("approvals list"), run("ledger show")]);
      draw("approvals", approvals, approvalCard, element("p", { className: "quiet" }, "Nothing is waiting."));
      const none = element("tr", {}, element("td", { colSpan: 6, className: "quiet" }, "No changes yet."));
      draw("activity", rows.reverse(), activityRow, none);
    }),
  ]);
}

async function listWindows() {
  const chosen = byId("windows").value;
  const option = ({ id, title, app_name }) => new Option(`${title} (${app_name})`, id, false, id === chosen);
  const windows = (await run("list-windows")).filter(({ accessible }) => accessible);
  draw(
    "windows",
    windows.map(({ id, title, app_name }) => ({ id, title, app_name })),
    option,
    new Option("No windows", ""),
  );
}

function mark(bounds, whole) {
  const { style } = Object.assign(byId("marker"), { hidden: !bounds || !whole });
  if (!bounds || !whole) return;
  style.left = `${100 * (bounds.x - whole.x) / whole.width}%`;
  style.top = `${100 * (bounds.y - whole.y) / whole.height}%`;
  style.width = `${100 * bounds.width / whole.width}%`;
  style.height = `${100 * bounds.height / whole.height}%`;
}

async function inspect() {
  const { rows, picture } = await post("/inspect", { window_id: byId("windows").value });
  byId("inspection").hidden = false;
  Object.assign(byId("picture"), { hidden: !picture, src: `data:image/png;base64,${picture?.data ?? ""}` });
  byId("tree").replaceChildren(...rows.map(({ depth, role, name, value, bounds, selector }) => {
    const point = () => mark(bounds, picture?.bounds);
    const copy = async () => {
      const copied = await navigator.clipboard.writeText(selector).then(() => true, () => false);
      byId("copied").replaceChildren(copied ? "Copied " : "", element("code", {}, selector));
    };
    const properties = { type: "button", title: selector, onmouseenter: point, onfocus: point, onclick: copy };
    const row = element(
      "button",
      properties,
      element("span", { className: "quiet" }, role),
      name && ` ${name}`,
      value && ` = ${value}`,
    );
    row.style.paddingLeft = `${0.4 + depth}rem`;
    return row;
  }));
}

byId("pause").onclick = () => perform(byId("pause").textContent.toLowerCase());
byId("windows").onfocus = () => attempt("inspector", listWindows);
byId("inspect").onclick = () => attempt("inspector", inspect);
for (const control of switches) {
  control.onchange = () =>
    perform("policy set", {
      key: control.name,
      value: String(control.type === "checkbox" ? control.checked : control.value),
    });
}

attempt("inspector", listWindows);
for (;;) {
  await refresh();
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
}
