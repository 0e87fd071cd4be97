import assert from "node:assert/strict";
import { servePage } from "../../fixtures/serve.ts";
import { Sandbox, startDesktop, until } from "../../support/mod.ts";
import { StateFile } from "../../support/state.ts";
import { atTerminal } from "../../support/terminal.ts";
import { allowBrowser } from "./rig.ts";

const SLOW = ["--timeout-ms", 30_000];

/** Pages tell the test what happened to them by `say(...)`, through a state file of their own. */
const SAY = `<script>
  function say(text) {
    fetch("/state?version=1&loaded=" + (performance.timeOrigin + performance.now()), { method: "POST", body: JSON.stringify({ said: text }) });
  }
</script>`;

const INNER = `${SAY}<button onclick="say('inner ' + location.hostname + ' ' + event.isTrusted)">Inner</button>
  <input aria-label="Query" oninput="say(location.hostname + ' ' + value)">`;

const widgets = (otherSite) =>
  `<!doctype html><title>Widgets</title>${SAY}
  <p>Some <b>bold</b> words <span style="display: none">unseen</span></p>
  <button onclick="say('prompt ' + prompt('Your name?', 'nobody'))">Ask</button>
  <button onclick="say('confirm ' + confirm('Sure?'))">Check</button>
  <input type="file" aria-label="Document" onchange="files[0].text().then(say)">
  <input type="file" id="hidden" hidden multiple onchange="say([...files].map((file) => file.name).join())">
  <button onclick="document.querySelector('#hidden').click()">Add photos</button>
  <input type="date" aria-label="Day" onchange="say(value)">
  <input type="password" id="pin" aria-label="PIN"><button onclick="pin.type = 'text'">Reveal</button>
  <div style="cursor: pointer" onclick="say('div ' + event.isTrusted)">Plain div</div>
  <div style="position: relative"><button onclick="say('under')">Under</button>
    <div style="position: absolute; inset: 0; background: white" aria-label="Banner"></div></div>
  <div draggable="true" role="img" aria-label="Card" ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
  <div role="img" aria-label="Bin" ondragover="return false" ondrop="say('dropped ' + event.dataTransfer.getData('text'))">Bin</div>
  <div role="combobox" aria-label="Town" aria-controls="towns" tabindex="0" onclick="towns.hidden = false">None</div>
  <ul id="towns" role="listbox" hidden onclick="hidden = true; say(previousElementSibling.textContent = event.target.textContent)">
    <li role="option">Oslo<li role="option">Lima</ul>
  <a href="/next" target="_blank">Elsewhere</a>
  <a href="${otherSite}inner" target="_blank">Abroad</a>
  <sealed-box></sealed-box><div id="plain"></div>
  <script>plain.attachShadow({ mode: "closed" }).innerHTML = '<button onclick="say(textContent)">Boxed</button>'</script>
  <script>customElements.define("sealed-box", class extends HTMLElement {
    connectedCallback() { this.attachShadow({ mode: "closed" }).innerHTML = '<button onclick="say(textContent)">Sealed</button>'; }
  })</script>
  <iframe title="Same" src="/inner"></iframe>
  <div style="height: 3000px"><button style="position: fixed; top: 0; right: 0">Pinned</button></div>
  <iframe title="Cross" src="${otherSite}inner"></iframe>`;

function serve(sandbox) {
  const pages = { "/inner": INNER, "/hang": `<button onclick="for (;;);">Hang</button>` };
  const server = sandbox.own(servePage(sandbox.path("page.json"), pages));
  pages["/widgets"] = widgets(server.url.replace("127.0.0.1", "localhost"));
  return { url: server.url, page: new StateFile(sandbox.path("page.json")) };
}

Deno.test("pages are read and operated from behind the person's window", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  allowBrowser(desktop);
  const { url, page } = serve(desktop);
  const cli = desktop.cli;
  const person = await desktop.person();
  const step = (name, work) => t.step(name, () => person.undisturbed(work));
  const does = async (state, ...command) => {
    const result = await cli.ok(...command, ...SLOW);
    await page.becomes(state);
    return result;
  };

  await step("forms", async () => {
    const { tab, http_status } = await cli.ok("browser", "open", url);
    assert.deepEqual([tab.title, http_status], ["Fixture", 200]);
    assert.deepEqual((await cli.ok("list-windows", "--app", tab.app_name)).map(({ id }) => id), [tab.id]);
    assert.match((await does({ presses: 1 }, "click", "button:Press")).changes.text, /Pressed 1/);
    await does({ twins: [0, 1] }, "click", "button:Twin >> nth=1");
    await does({ name: "ab" }, "set-value", "textfield:Name", "ab");
    await cli.ok("press", "left");
    const typed = await does({ name: "aé你好😀b", name_caret: 5 }, "type", "textfield:Name", "é你好😀");
    assert.equal(typed.disposition.delivery, "delivered_verified");
    await does({ name: "" }, "clear", "textfield:Name");
    await does({ editor: "one\ntwo" }, "set-value", "textfield:Editor", "one\ntwo");
    await does({ agree: true }, "check", "checkbox:Agree");
    await does({ volume: 40 }, "set-value", "slider:Volume", 40);
    await does({ fruit: "Cherry" }, "select", "combobox:Fruit", "Cherry");
    await does({ rows: ["Alice", "Carol"] }, "click", "row:Bob >> button:Delete");
    await does({ expanded: true }, "expand", "disclosure:More");
    await does({ far: 1 }, "click", "button:Far");
    await does({ marks: 1 }, "press", "ctrl+m");
    await cli.ok("double-click", "image:Pad");
    await page.until(({ pad }) => pad.some(({ kind }) => kind === "double-click"));
    await cli.ok("click", "button:Open dialog");
    await cli.ok("type", "textfield:Answer", "yes");
    await does({ answer: "yes" }, "click", "button:OK");
    await cli.fails("INVALID_ARGS", "type", "textfield:Name", "two\nlines");
    assert.deepEqual(page.state.submitted, []);
  });

  await step("guards and the ledger", async () => {
    await does({ message: "hi" }, "type", "textfield:Message", "hi");
    await cli.fails("APPROVAL_REQUIRED", "press", "return");
    const { details } = await cli.fails("APPROVAL_REQUIRED", "click", "button:Send");
    await cli.ok("pause");
    await cli.fails("PAUSED", "click", "button:Press");
    await cli.fails("PAUSED", "browser", "goto", url);
    await atTerminal(cli, "resume");
    page.has({ sent: [], presses: 1 });
    await atTerminal(cli, "approvals", "approve", details.approval_id);
    await does({ sent: ["hi"] }, "click", "button:Send");
    const [row] = (await cli.ok("ledger", "show", "--limit", 1)).rows;
    assert.deepEqual([row.label, row.approval_id], ["Send", details.approval_id]);
    await cli.ok("policy", "revoke", "shell");
    await cli.fails("POLICY_DENIED", "browser", "goto", `file://${desktop.path("page.json")}`);
  });

  await step("a ref from the page before is stale", async () => {
    const { match } = await cli.ok("find", "--role", "button", "--name", "Press", "--first", "--app", "chromium");
    await cli.ok("click", "link:Next page", "--expect", "page-url=/next", ...SLOW);
    await cli.fails("STALE_REF", "click", match.ref_id);
    assert.equal(
      (await cli.fails("ACTION_FAILED", "browser", "goto", "http://nowhere.invalid/")).details.kind,
      "navigation_failed",
    );
  });

  await step("the visible view", async () => {
    await cli.ok("browser", "goto", `${url}widgets`);
    const { text } = await cli.ok("read");
    for (const shown of ['"Some bold words"', '"Pinned"', '"Sealed"']) assert.ok(text.includes(shown), text);
    for (const unseen of ["unseen", "Cross"]) assert.ok(!text.includes(unseen), text);
  });

  await step("frames and shadow trees get trusted input", async () => {
    await does({ said: "Sealed" }, "click", "button:Sealed");
    await does({ said: "Boxed" }, "click", "button:Boxed");
    await does({ said: "div true" }, "click", "group:Plain div");
    await does({ said: "inner localhost true" }, "click", "group:Cross >> button:Inner");
    await does({ said: "localhost far" }, "type", "group:Cross >> textfield:Query", "far");
    await does({ said: "inner 127.0.0.1 true" }, "click", "group:Same >> button:Inner");
    await does({ said: "127.0.0.1 near" }, "type", "group:Same >> textfield:Query", "near");
  });

  await step("a covered element is refused; drags and the page's own lists work", async () => {
    const { details, disposition } = await cli.fails("ACTION_FAILED", "click", "button:Under");
    assert.deepEqual([details.occluder.name, disposition.delivery], ["Banner", "not_delivered"]);
    await does({ said: "dropped card" }, "drag", "--from", "image:Card", "--to", "image:Bin");
    await does({ said: "Lima" }, "select", "combobox:Town", "Lima");
    await does({ said: "2020-01-02" }, "set-value", "datefield:Day", "2020-01-02");
  });

  await step("JavaScript dialogs", async () => {
    assert.match((await cli.ok("click", "button:Ask")).changes.text, /Your name\?/);
    await cli.ok("set-value", "textfield:Answer", "Zoë");
    await does({ said: "prompt Zoë" }, "click", "button:OK");
    await cli.ok("click", "button:Check");
    await does({ said: "confirm false" }, "click", "button:Cancel");
  });

  await step("uploads", async () => {
    for (const name of ["a.txt", "b.txt"]) Deno.writeTextFileSync(desktop.path(name), `inside ${name}`);
    assert.match((await cli.fails("ACTION_NOT_SUPPORTED", "click", "button:Document")).suggestion, /browser upload/);
    await cli.fails("INVALID_ARGS", "browser", "upload", "button:Document", "absent.txt");
    await cli.fails("INVALID_ARGS", "browser", "upload", "button:Document", "a.txt", "b.txt");
    const { disposition } = await does({ said: "inside a.txt" }, "browser", "upload", "button:Document", "a.txt");
    assert.equal(disposition.delivery, "delivered_verified");
    await does({ said: "a.txt,b.txt" }, "browser", "upload", "button:Add photos", "a.txt", "b.txt");
  });

  await step("a password stays secret, even once the page shows it", async () => {
    const replies = [await cli.with({ stdin: "marker-4711" }).ok("type", "textfield:PIN", "--stdin")];
    for (
      const command of [["click", "button:Reveal"], ["read"], ["get", "textfield:PIN"], [
        "snapshot",
        "--app",
        "chromium",
      ], [
        "ledger",
        "show",
      ]]
    ) {
      replies.push(await cli.ok(...command));
    }
    assert.doesNotMatch(JSON.stringify(replies), /marker-4711/);
  });

  await step("a link to a new tab, a screenshot, and closing a tab", async () => {
    const follow = async (link, path) => {
      await cli.ok("click", link);
      return until(path, async () => (await cli.ok("browser", "tabs")).tabs.find((each) => each.url.endsWith(path)));
    };
    await follow("link:Abroad", "/inner");
    const tab = await follow("link:Elsewhere", "/next");
    assert.ok((await cli.ok("screenshot", "tab.png", "--window-id", tab.id)).width > 500);
    await cli.ok("close-window", "--window-id", tab.id);
    await cli.fails("WINDOW_NOT_FOUND", "read", "--window-id", tab.id);
  });

  await t.step("focus-window brings a tab out from behind", async () => {
    await cli.ok("focus-window", "--title", "Widgets", "--headed");
    assert.match(await desktop.xdotool("getactivewindow", "getwindowname"), /^Widgets/);
  });
});

Deno.test("with no display and no accessibility bus a page still works, and a hung one is reported", async () => {
  await using sandbox = new Sandbox();
  allowBrowser(sandbox);
  const { url, page } = serve(sandbox);
  await sandbox.cli.ok("browser", "open", url);
  await sandbox.cli.ok("click", "button:Press", "--app", "chromium", ...SLOW);
  await page.becomes({ presses: 1 });
  await sandbox.cli.ok("browser", "goto", `${url}hang`);
  const { disposition } = await sandbox.cli.fails("TIMEOUT", "click", "button:Hang", "--timeout-ms", 2500);
  assert.equal(disposition.retry, "unsafe");
  await sandbox.cli.fails("APP_UNRESPONSIVE", "read", "--timeout-ms", 1000);
});

Deno.test("launch --cdp gives a verified endpoint, which a later daemon finds again", async () => {
  await using desktop = await startDesktop({ attended: true });
  const program = allowBrowser(desktop);
  const { url, page } = serve(desktop);
  // Debugging traffic must pass a proxy by. This one is our page server, which would answer 404.
  const cli = desktop.cli.with({ env: { HTTP_PROXY: url } });
  const launch = [
    "launch",
    program,
    `--arg=--user-data-dir=${desktop.path("data")}`,
    "--arg",
    url,
    "--timeout",
    60_000,
  ];
  const kind = async (...more) => (await cli.fails("INVALID_ARGS", ...launch, ...more)).details.kind;
  assert.equal(await kind("--cdp", new URL(url).port), "cdp_port_in_use");
  assert.equal(await kind("--arg=--remote-debugging-port=1", "--cdp"), "cdp_switch_conflict");

  const { cdp, pid } = await cli.ok(...launch, "--cdp");
  desktop.defer(() => cli.raw("close-app", "chromium", "--force"));
  const version = await (await fetch(`${cdp.http_endpoint}/json/version`)).json();
  assert.deepEqual([version.webSocketDebuggerUrl, version.Browser], [cdp.websocket_url, cdp.product]);
  await page.becomes({ ready: true });
  await cli.ok("daemon", "stop");

  const person = await desktop.person();
  await person.undisturbed(async () => {
    const [tab] = (await cli.ok("browser", "tabs")).tabs;
    assert.equal(tab.pid, pid);
    const { steps } = await cli.ok("click", "button:Press", "--app", tab.app_name, ...SLOW);
    assert.match(steps[0].label, /^devtools/);
    await cli.ok("click", "image:Pad");
    await page.until(({ presses, pad }) => presses === 1 && pad.some((event) => event.kind === "click"));
    await cli.fails("POLICY_DENIED", "double-click", "image:Pad");
  });

  // The real pointer finds the element where the tab says that it is.
  await cli.ok("focus-window", "--app", "chromium", "--headed");
  const { value: { x, y, width, height } } = await cli.ok("get", "image:Tiny", "--property", "bounds");
  await desktop.xdotool("mousemove", Math.round(x + width / 2), Math.round(y + height / 2), "click", 1);
  await page.until(({ tiny }) => tiny.some((event) => event.kind === "click"));
});
