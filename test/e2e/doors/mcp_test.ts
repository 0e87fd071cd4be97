import { decode } from "fast-png";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { request } from "node:http";
import { countTokens } from "npm:gpt-tokenizer@4.1.2/encoding/o200k_base";
import { refIn } from "../../conformance/subject.ts";
import { eventually, Sandbox, startDesktop, until } from "../../support/mod.ts";
import { CLIENTS, connectHttp, connectStdio } from "./clients.ts";

const refFrom = (text, role, name) => refIn({ text, snapshot_id: /@(\w+):e/.exec(text)[1] }, role, name);

Deno.test("MCP in a real app", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const fixture = await desktop.fixture("gtk3", { blockMs: 1000 });
  const { app } = fixture;
  const { pid, socket } = await desktop.cli.ok("daemon", "status");

  for (const kind of CLIENTS) {
    await t.step(`the ${kind} client finishes a task, and gets each refusal`, async () => {
      await using mcp = await connectStdio(kind, desktop.cli);
      const { tools } = await mcp.client.listTools();
      assert.equal(tools.length, 15);
      assert.ok(countTokens(JSON.stringify(tools)) <= 4000, `${countTokens(JSON.stringify(tools))} tokens`);
      assert.match(mcp.client.getInstructions(), /not_delivered/);

      const presses = fixture.state.presses + 1;
      const view = await mcp.call("read", { app, window_id: null });
      assert.equal(view.structuredContent, undefined);
      await mcp.call("set_value", { ref_id: refFrom(view.text, "textfield", "Name"), value: kind });
      const click = await mcp.call("click", { ref_id: refFrom(view.text, "button", "Press") });
      assert.match(click.text, new RegExp(`^Outcome: completed\n.*delivered_[^]*Pressed ${presses}`));
      await fixture.becomes({ name: kind, presses });

      const refusals = [
        ["click", { ref_id: "@s0000:e1" }, /^Outcome: refused\nSNAPSHOT_NOT_FOUND/],
        ["click", { ref_id: "button:Twin" }, /^Outcome: refused\nAMBIGUOUS_TARGET/],
        ["click", { ref_id: "button:Press", headed: true }, /^Outcome: refused\nINVALID_ARGS.*ref_id/],
        ["mouse_click", { xy: "5,5" }, /^Outcome: refused\nPOLICY_DENIED/],
        ["launch", { app: "/bin/true" }, /^Outcome: refused\nPOLICY_DENIED/],
        ["read", { app: "absent" }, /^APP_NOT_FOUND/],
        ["wait", { text: "Never shown", app, timeout: 1 }, /^TIMEOUT/],
        ["resume", {}, /^INVALID_ARGS: There is no tool/],
        ["batch", { commands_json: [{ command: "resume" }] }, /^Outcome: refused\n/],
      ];
      for (const [tool, args, expected] of refusals) {
        const { text, isError } = await mcp.call(tool, args);
        assert.match(text, expected);
        assert.equal(isError, true);
      }
      fixture.has({ presses, twins: [0, 0] });
    });
  }

  await t.step("pictures, batches, order, progress and cancelling", async () => {
    await using mcp = await connectStdio("2.x, stateless", desktop.cli);
    const shot = await mcp.call("batch", { commands_json: [{ command: "screenshot" }] });
    const picture = decode(Buffer.from(shot.content[1].data, "base64"));
    assert.deepEqual([picture.width, picture.height], [1568, 882]);
    assert.ok(shot.text.length < 500, shot.text.slice(0, 500));
    assert.equal((await mcp.call("look", { app })).content[1].type, "image");

    const notes = { ref_id: "textfield:Notes", app };
    await Promise.all([..."abcd"].map((text) => mcp.call("type", { ...notes, text })));
    await fixture.becomes({ notes: "abcd" });

    const cancellation = new AbortController();
    const { signal } = cancellation;
    const progress = Promise.withResolvers();
    const presses = fixture.state.presses + 1;
    const stuck = [
      { command: "click", args: { ref_id: "button:Press", app } },
      { command: "wait", args: { text: "Never shown", app, timeout: 600_000 } },
    ];
    const cancelled = Promise.allSettled([
      mcp.call("batch", { commands_json: stuck, timeout_ms: 600_000 }, { signal, onprogress: progress.resolve }),
      mcp.call("click", { ref_id: "button:Remove me", app }, { signal }),
    ]);
    await Promise.all([progress.promise, fixture.becomes({ presses })]);
    await eventually(async () =>
      assert.match((await mcp.call("read", { app })).text, new RegExp(`Pressed ${presses}`))
    );
    cancellation.abort();
    await cancelled;
    const { text } = await mcp.call("list_windows", {});
    assert.match(text, /The cancelled batch had this outcome: unknown/);
    assert.match(text, /The cancelled click had this outcome: refused/);
    fixture.has({ presses, removed: false });
  });

  await t.step("--tools all --output json --single-use-snapshots", async () => {
    await using mcp = await connectStdio("1.x", desktop.cli, [
      "--tools=all",
      "--output=json",
      "--single-use-snapshots",
    ]);
    const names = (await mcp.client.listTools()).tools.map(({ name }) => name);
    for (const name of ["session_start", "skills_list", "cursor_overlay_enable"]) {
      assert.ok(names.includes(`desktop_${name}`));
    }
    const presses = fixture.state.presses + 2;
    const view = await mcp.call("read", { app });
    assert.deepEqual(JSON.parse(view.text), view.structuredContent);
    const ref_id = refIn(view.structuredContent.data, "button", "Press");
    const { changes } = (await mcp.call("click", { ref_id })).structuredContent.data;
    assert.equal((await mcp.call("click", { ref_id })).structuredContent.error.code, "STALE_REF");
    assert.equal(
      (await mcp.call("click", { ref_id: ref_id.replace(/@\w+/, `@${changes.snapshot_id}`) })).isError,
      false,
    );
    await fixture.becomes({ presses });
  });

  await t.step("--socket reaches another host's daemon, as a caller that is not yet approved", async () => {
    await using mcp = await connectStdio("1.x", desktop.outside, ["--socket", socket]);
    assert.match((await mcp.call("read", { app })).text, /^CALLER_NOT_APPROVED/);
  });

  await t.step("--http serves only the holder of the token, on loopback", async () => {
    await using server = desktop.cli.spawn("mcp", "--http", 0);
    const { url, token } = JSON.parse(await until("the address", () => server.stdout)).data;
    const statusWith = (headers) =>
      new Promise((resolve, reject) =>
        request(url, { method: "POST", headers, agent: false }, (reply) => resolve(reply.resume().statusCode)).on(
          "error",
          reject,
        ).end("{}")
      );
    const authorization = `Bearer ${token}`;
    assert.equal(await statusWith({}), 401);
    assert.equal(await statusWith({ authorization: `${authorization}x` }), 401);
    assert.equal(await statusWith({ authorization, origin: "http://site.invalid" }), 403);
    assert.equal(await statusWith({ authorization, host: "site.invalid" }), 403);
    for (const kind of CLIENTS.slice(1)) {
      await using mcp = await connectHttp(kind, { url, token });
      await mcp.call("set_value", { ref_id: "textfield:Name", value: `HTTP ${kind}`, app });
      await fixture.becomes({ name: `HTTP ${kind}` });
    }
  });

  await t.step("malformed and oversized messages, and a client that vanishes mid-call", async () => {
    const start = () => {
      const server = desktop.own(desktop.cli.with({ keepStdin: true }).spawn("mcp"));
      const send = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
      const clientInfo = { name: "raw", version: "1" };
      send({ id: 0, method: "initialize", params: { protocolVersion: "2024-11-05", capabilities: {}, clientInfo } });
      send({ method: "notifications/initialized" });
      const call = (id, name, args, _meta) =>
        send({ id, method: "tools/call", params: { name, arguments: args, _meta } });
      return { server, call };
    };
    const { server, call } = start();
    server.child.stdin.write('not json\n{"jsonrpc":"2.0"}\n[]\n');
    call(1, "desktop_type", { ref_id: "textfield:Notes", app, text: "x".repeat(5 << 20) });
    await until("the refusal", () => /Outcome: refused/.test(server.stdout));
    call(2, "desktop_wait", { text: "Never shown", app, timeout: 600_000 }, { progressToken: 1 });
    await until("progress", () => server.stdout.includes("notifications/progress"));
    server.child.stdin.end();
    assert.equal((await server.finish()).exit, 0);

    const flooded = start().server;
    flooded.child.stdin.write("x".repeat(11 << 20));
    assert.match((await flooded.finish()).stderr, /^agent-desktop mcp: /);
    fixture.has({ notes: "abcd" });
  });

  assert.equal((await desktop.cli.ok("daemon", "status")).pid, pid, "One daemon served it all");
});

Deno.test("listing the tools starts no daemon", async () => {
  await using sandbox = new Sandbox();
  await using mcp = await connectStdio("2.x, stateless", sandbox.cli);
  await mcp.client.listTools();
  assert.equal((await sandbox.cli.ok("daemon", "stop")).stopped, false);
});
