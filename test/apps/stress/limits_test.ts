import assert from "node:assert/strict";
import { join } from "node:path";
import { connect } from "../../../core/daemon/connect.ts";
import { MAX_CALLS } from "../../../core/daemon/seats.ts";
import { connectStdio } from "../../e2e/doors/clients.ts";
import { REPOSITORY, startDesktop, until } from "../../support/mod.ts";
import { clientOf, failure, PATIENT, statusOf } from "./rig.ts";

/** Beyond what the idle daemon has mapped. */
const ALLOWANCE_MIB = 256;

/** The manual's table of what is refused, as [input, limit]. */
function statedLimits() {
  const table = Deno.readTextFileSync(join(REPOSITORY, "docs", "limits.md")).split(/^## /m)[1];
  return [...table.matchAll(/^\| (.*?) +\| ([\d,]+)/gm)].map((
    [, input, limit],
  ) => [input, Number(limit.replaceAll(",", ""))]);
}

const text = (length) => "x".repeat(length);
const list = (length, item) => Array(length).fill(item);

Deno.test("limits, in a daemon whose memory is capped", async (t) => {
  await using desktop = await startDesktop({ env: { DENO_V8_FLAGS: "--max-old-space-size=128" } });
  const app = await desktop.fixture("gtk3");
  using client = clientOf(desktop);
  const { pid, socket } = await client.daemonStatus();
  await desktop.output("prlimit", `--pid=${pid}`, `--data=${statusOf(pid, "VmData") * 1024 + (ALLOWANCE_MIB << 20)}`);
  const before = app.state;
  const field = { ref_id: "textfield:Name", window_id: app.windowId };

  const call = (command, args, globals) => client.request({ command, args, globals });
  const piped = (stdin, ...words) => desktop.cli.with({ stdin }).run(...words, "--stdin");
  async function raw(line) {
    using connection = await connect(socket);
    const bytes = new TextEncoder().encode(`${line}\n`);
    const sending = async () => {
      for (let done = 0; done < bytes.length;) done += await connection.write(bytes.subarray(done));
    };
    await sending().catch(() => {});
    const reply = new Uint8Array(10_000);
    return JSON.parse(new TextDecoder().decode(reply.subarray(0, await connection.read(reply)))).envelope;
  }
  const sparseFile = (size) => {
    Deno.writeTextFileSync(desktop.path("large"), "");
    Deno.truncateSync(desktop.path("large"), size);
    return "large";
  };

  /** For each row of the manual, calls of that size. */
  const attempts = {
    "A request from any door, with the caller's environment": (n) => [raw(text(n))],
    "Nesting in a request or a batch": (n) => [raw("[".repeat(n)), call("batch", { commands_json: "[".repeat(n) })],
    "Values in a request or a batch": (
      n,
    ) => [raw(`[${list(n, 0)}]`), call("batch", { commands_json: `[${list(n, 0)}]` })],
    "Words on a command line": (
      n,
    ) => [raw(JSON.stringify({ origin: { door: "cli", cwd: "/", env: {} }, argv: list(n, "a") }))],
    "Any argument with no limit of its own; a list's items together": (n) => [
      call("find", { name: text(n) }),
      call("verify", { conditions: [text(n - 5), text(5)] }),
      call("status", {}, { trace: text(n) }),
    ],
    "Items in a list with no limit of its own": (n) => [call("clipboard-set", { file_url: list(n, "a") })],
    "A batch": (n) => [call("batch", { file: sparseFile(n) }), piped(text(n), "batch")],
    "Entries in a batch": (n) => [call("batch", { commands_json: list(n, { command: "version" }) })],
    "`type` text": (n) => [call("type", { ...field, text: text(n) })],
    "`set-value` text": (n) => [call("set-value", { ...field, value: text(n) })],
    "`clipboard-set --stdin`": (n) => [piped(text(n), "clipboard-set")],
    "A PNG file": (n) => [call("clipboard-set", { image: sparseFile(n) })],
    "A selector": (n) => [call("click", { ...field, ref_id: `button:${text(n - 7)}` })],
    "Conditions for `--expect` or `verify`": (
      n,
    ) => [call("clear", { ...field, expect: list(n, "text=a") }), call("verify", { conditions: list(n, "text=a") })],
    "`launch --arg`, or `--env`": (
      n,
    ) => [call("launch", { app: "true", args: list(n, "a") }), call("launch", { app: "true", env: list(n, "A=a") })],
    "An address for `browser`": (n) => [call("browser open", { url: text(n) })],
    "Files for `browser upload`": (n) => [call("browser upload", { ...field, files: list(n, "a") })],
    "`run`'s task": (n) => [desktop.cli.run("run", text(n))],
    "`run --max-steps`": (n) => [desktop.cli.run("run", "Rest", "--max-steps", n)],
    "The overlay's `--label`": (n) => [call("cursor-overlay enable", { label: text(n) })],
    "A session id, agent id or desktop name": (n) => [call("status", {}, { agent_id: text(n) })],
    "A session's name": (n) => [call("session start", { name: text(n) })],
    "A side of a private desktop": (n) => [call("desktop start", { name: "wide", size: `${n}x500` })],
    "A time limit or a wait": (n) => [call("wait", { ms: n }), call("read", { timeout_ms: n })],
    "`--hold-ms`": (n) => [call("key-down", { combo: "a", hold_ms: n })],
    "`drag --duration`": (n) => [call("drag", { from_xy: "5,5", to_xy: "9,9", duration: n })],
    "`drag --drop-delay`": (n) => [call("drag", { from_xy: "5,5", to_xy: "9,9", drop_delay: n })],
    "`type --interval-ms`": (n) => [call("type", { ...field, text: "a", interval_ms: n })],
    "`mouse-click --count`": (n) => [call("mouse-click", { xy: "5,5", count: n })],
    "Wheel notches": (n) => [call("scroll", { ...field, amount: n }), call("mouse-wheel", { x: 5, y: 5, dy: n })],
    "`snapshot --max-depth`": (n) => [call("snapshot", { max_depth: n })],
    "`read --limit`": (n) => [call("read", { ...field, limit: n })],
    "`read --offset`": (n) => [call("read", { ...field, offset: n })],
    "A picture's `--max-size`": (n) => [call("screenshot", { max_size: n })],
    "A window's position or size": (n) => [call("resize-window", { width: n, height: 500 })],
  };

  await t.step("each stated limit is the one enforced, just past it and at ten times it", async () => {
    assert.deepEqual(statedLimits().map(([input]) => input), Object.keys(attempts));
    for (const [input, limit] of statedLimits()) {
      for (const size of [limit + 1, limit * 10]) {
        for (const { error } of await Promise.all(attempts[input](size))) {
          const said = `${input}, at ${size}: ${JSON.stringify(error)?.slice(0, 300)}`;
          assert.ok(error?.code === "INVALID_ARGS" && JSON.stringify(error).length < 1000, said);
          if (size === limit + 1) assert.match(error.message, new RegExp(`\\b(${limit}\\b|${limit >> 20} MiB)`), said);
        }
      }
    }
    assert.deepEqual(app.state, before);
  });

  await t.step("the costliest requests that fit are refused, eight at a time", async () => {
    const origin = '"origin":{"door":"library","cwd":"/","env":{}}';
    const keys = Array.from({ length: 19_000 }, (_, key) => `"${key}${text(190)}":0`).join();
    const lines = [
      "[".repeat(4_000_000),
      `[${"{},".repeat(1_300_000)}{}]`,
      `{${origin},"request":{"command":"status","args":{${keys}}}}`,
      `{"origin":{"door":"cli","cwd":"/","env":{${keys}}},"argv":[]}`,
      `{${origin},"argv":[${"0,".repeat(2_000_000)}0]}`,
      `{${origin},"request":{"command":"${text(4_000_000)}"}}`,
      "null",
      "\0\ufffd",
    ];
    for (const line of lines) {
      for (const { error } of await Promise.all(list(8, line).map(raw))) {
        assert.ok(error.code === "INVALID_ARGS" && error.message.length < 1000, error.message.slice(0, 200));
      }
    }
  });

  await t.step("what is deeply nested is refused through MCP too", async () => {
    await using mcp = await connectStdio("1.x", desktop.cli);
    let commands_json = [];
    for (let level = 0; level < 200; level++) commands_json = [{ command: "batch", args: { commands_json } }];
    assert.match((await mcp.call("batch", { commands_json })).text, /INVALID_ARGS.*nested/);
  });

  await t.step("a full daemon refuses at once, and can still be paused", async () => {
    const crowd = list(5).map(() => clientOf(desktop));
    const outcomes = [];
    const waits = crowd.flatMap((each) =>
      list(64).map(() => each.wait({ ms: 600_000 }).catch(({ details }) => outcomes.push(details.kind)))
    );
    await until("the refusals", () => outcomes.length === waits.length - MAX_CALLS);
    assert.equal((await failure(client.listWindows(), "TIMEOUT")).details.kind, "too_many_calls");
    await client.pause();
    for (const each of crowd) each[Symbol.dispose]();
    await Promise.all(waits);
    assert.equal(outcomes.filter((kind) => kind === "too_many_calls").length, waits.length - MAX_CALLS);
    await failure(client.clear(field), "PAUSED");
  });

  await t.step("a thousand calls at once from one client all get their turn", async () => {
    await Promise.all(list(1000).map(() => client.listDisplays()));
    await client.read({ ...field, ...PATIENT });
  });

  assert.equal((await client.daemonStatus()).pid, pid);
});
