import assert from "node:assert/strict";
import { grant } from "../../support/grants.ts";
import { eventually, startDesktop, until } from "../../support/mod.ts";
import { inTerminal } from "../../support/terminal.ts";
import { call, finish, on, rawCall, serveEndpoint, silence, status } from "./endpoint.ts";

const press = on('button "Press"', "click");

function withModel(desktop, endpoint) {
  return desktop.cli.with({ env: { AGENT_DESKTOP_MODEL_URL: endpoint.url, AGENT_DESKTOP_MODEL: "scripted" } });
}

Deno.test("run finishes tasks in real apps", async (t) => {
  await using endpoint = serveEndpoint();
  await using desktop = await startDesktop();
  const cli = withModel(desktop, endpoint);

  await t.step("it is off until granted", async () => {
    assert.equal((await cli.fails("POLICY_DENIED", "run", "Anything", "--yes")).details.capability, "model");
    grant(desktop, "model");
    await desktop.cli.fails("INVALID_ARGS", "run", "With no endpoint", "--yes");
    await cli.fails("INVALID_ARGS", "run", "With nobody to ask");
    await cli.fails("INVALID_ARGS", "run", "With a bad condition", "--yes", "--expect", "nonsense");
    assert.deepEqual(endpoint.requests, []);
  });

  await t.step("a note in an editor, past a 429 and a false done", async () => {
    const note = desktop.path("note.txt");
    endpoint.play(
      status(429, { "retry-after-ms": "20" }),
      call("launch", { app: "mousepad" }),
      on("textfield", "type", { text: "hello" }),
      finish,
      call("menu", { path: "File > Save As" }),
      call("read"),
      on('textfield "Name', "set_value", { value: note }),
      on('button "Save"', "click"),
      finish,
    );
    const task = "Open the editor and write a note saying hello";
    const { data, stdout, stderr } = await cli.run("run", task, "--yes", "--expect", `file=${note}`);
    assert.equal(data?.outcome, "verified", stdout + stderr);
    assert.equal(Deno.readTextFileSync(note), "hello");
    assert.match(
      stderr,
      new RegExp(`^Text from your screen will be sent to ${endpoint.host}.*429.*does not hold`, "s"),
    );
    const { rows } = await cli.ok("ledger", "show", "--agent", data.agent_id);
    assert.deepEqual(rows.map(({ action }) => action), ["launch", "type", "menu", "set-value", "click"]);
    assert.equal(data.actions.sent, rows.length);
    assert.doesNotMatch(JSON.stringify(endpoint.requests), /image_url/);
  });

  await t.step("a sum in a calculator", async () => {
    const keys = ["7", "\\*", "6", "="].map((key) => on(`\\w+ "${key}"`, "click"));
    endpoint.play(call("launch", { app: "galculator" }), ...keys, finish);
    const { data, stdout, stderr } = await cli.run("run", "Multiply 7 by 6", "--yes", "--expect", "text=42");
    assert.equal(data?.outcome, "verified", stdout + stderr);
  });

  await t.step("finding a window that already shows the result proves nothing", async () => {
    endpoint.play(
      call("read", { app: "mousepad" }),
      call("read", { app: "galculator" }),
      call("press", { combo: "shift" }),
      finish,
    );
    assert.equal((await cli.ok("run", "Get 42", "--yes", "--expect", "text=42")).outcome, "unverified");
  });
});

Deno.test("run stays within its limits, whatever the endpoint does", async (t) => {
  await using endpoint = serveEndpoint();
  await using desktop = await startDesktop();
  grant(desktop, "model");
  const app = await desktop.fixture("gtk3");
  const cli = withModel(desktop, endpoint);
  const task = ["run", "Press the button", ...app.scope];
  const stops = async (code, kind, ...more) => {
    const error = await cli.fails(code, ...task, "--yes", ...more);
    assert.equal(error.details.kind, kind, error.message);
    return error;
  };

  await t.step("malformed calls and unlisted targets are refused, and the task goes on", async () => {
    const bad = [
      rawCall("desktop_click", '{"ref_id": '),
      rawCall("desktop_click", "[1]"),
      rawCall("desktop_mouse_click", '{"xy": "5,5"}'),
      call("click"),
      call("click", { ref_id: "9999" }),
      call("click", { ref_id: "button:Far" }),
      call("launch", { app: "mousepad", args: ["x"] }),
      () => ({ tool_calls: [{}] }),
    ];
    endpoint.play(...bad, () => ({ content: "Let me think." }), press, finish);
    const { outcome, actions } = await cli.ok(...task, "--yes", "--expect", "text=Pressed 1");
    assert.deepEqual([outcome, actions.sent], ["verified", 1]);
    app.has({ presses: 1, far: 0 });
    const refusals = endpoint.requests.at(-1).body.messages.filter(({ content }) => /^INVALID_ARGS/m.test(content));
    assert.equal(refusals.length, bad.length);
  });

  await t.step("the model's claim is never the last word", async () => {
    endpoint.play(finish, finish, finish);
    await stops("ACTION_FAILED", "expectation_not_met", "--expect", "text=Pressed 2");
    endpoint.play(finish);
    await stops("ACTION_FAILED", "nothing_done");
    endpoint.play(press, finish);
    assert.equal((await cli.ok(...task, "--yes")).outcome, "unverified");
  });

  await t.step("429s, silence, nonsense and redirects end it with an error", async () => {
    endpoint.play(...Array(9).fill(status(429, { "retry-after-ms": "20" })));
    assert.equal((await stops("ACTION_FAILED", "model_failed")).details.status, 429);
    endpoint.play(...Array(9).fill(silence));
    await stops("TIMEOUT", "model_silent", "--model-timeout-ms", 100);
    endpoint.play(() => new Response("<html>"));
    await stops("ACTION_FAILED", "model_failed");
    endpoint.play(status(307, { location: `${endpoint.url}/elsewhere` }));
    await stops("ACTION_FAILED", "model_failed");
    assert.equal(endpoint.requests.length, 1);
  });

  await t.step("steps and time are limited", async () => {
    endpoint.play(...Array(9).fill(call("read")));
    await stops("TIMEOUT", "step_limit", "--max-steps", 3);
    assert.equal(endpoint.requests.length, 3);
    endpoint.play(silence);
    await stops("TIMEOUT", "deadline", "--timeout-ms", 500);
  });

  await t.step("one task at a time, and Ctrl-C reports what was sent", async () => {
    endpoint.play(press, silence);
    const first = desktop.own(cli.spawn(...task, "--yes"));
    await until("the second request", () => endpoint.requests.length === 2);
    await stops("ACTION_FAILED", "task_running");
    first.kill("SIGINT");
    const { exit, stdout } = await first.finish();
    const { details, disposition } = JSON.parse(stdout).error;
    assert.deepEqual([exit, details.kind, details.actions.sent, disposition.retry], [130, "cancelled", 1, "unsafe"]);
  });

  await t.step("it asks before each action, and --yes does not approve a message", async () => {
    const converse = async (answers, ...more) => {
      const terminal = desktop.own(inTerminal(cli, ...task, ...more));
      for (const [asked, answer] of answers.entries()) {
        await until("a question", () => terminal.stdout.split("[y/N]").length > asked + 1);
        terminal.child.stdin.write(`${answer}\n`);
      }
      return (await terminal.finish()).stdout;
    };
    const { presses } = app.state;
    endpoint.play(press, press, finish);
    assert.match(await converse(["y", "n"]), /click button "Press"\? \[y\/N\].*"declined"/s);
    app.has({ presses: presses + 1 });

    const send = [on('textfield "Message"', "set_value", { value: "hi" }), on('button "Send"', "click"), finish];
    endpoint.play(...send);
    await cli.fails("APPROVAL_REQUIRED", ...task, "--yes");
    app.has({ sent: [] });
    endpoint.play(...send);
    await converse(["y"], "--yes");
    app.has({ sent: ["hi"] });
  });

  await t.step("secrets, other programs' keys and proxies are left out", async () => {
    await using proxy = serveEndpoint();
    await cli.with({ stdin: "marker-kept" }).ok("set-value", "textfield:Password", "--stdin", ...app.scope);
    endpoint.play(on('textfield "Password"', "type", { text: "marker-typed" }), call("read"), finish);
    const env = { OPENAI_API_KEY: "marker-key", OPENAI_CUSTOM_HEADERS: "X-Key: marker-key", HTTP_PROXY: proxy.url };
    const { stdout, stderr } = await cli.with({ env }).run(...task, "--yes");
    await eventually(() => assert.match(app.state.password, /marker-typed/));
    assert.doesNotMatch(stdout + stderr, /marker/);
    const sent = JSON.stringify(endpoint.requests.map(({ headers, body }) => [[...headers], body]));
    assert.doesNotMatch(sent, /marker-(kept|key)/);
    assert.deepEqual(proxy.requests, []);
  });

  await t.step("one picture is sent, only of a window with little to read, and only if allowed", async () => {
    desktop.spawn(["xmessage", "Hello"]);
    const bare = await until(
      "xmessage",
      async () => (await cli.ok("list-windows")).find(({ title }) => title === "xmessage"),
    );
    const pictures = async (...more) => {
      endpoint.play(...Array(2).fill(call("read", { window_id: bare.id })), finish);
      await stops("ACTION_FAILED", "nothing_done", ...more);
      return endpoint.requests.map(({ body }) => JSON.stringify(body).split("data:image/png").length - 1);
    };
    assert.deepEqual(await pictures(), [0, 0, 0]);
    assert.deepEqual(await pictures("--allow-look"), [0, 1, 1]);
  });

  await t.step("the person's controls reach a task", async () => {
    await cli.ok("policy", "revoke", "read", "--app", "xmessage", "--caller", "run");
    endpoint.play(call("read", { app: "xmessage" }), press, finish);
    await cli.ok("pause");
    await cli.fails("PAUSED", ...task, "--yes");
    assert.match(endpoint.requests[1].body.messages.at(-1).content, /^POLICY_DENIED/);
  });
});
