import assert from "node:assert/strict";
import { ALL_COMMANDS } from "../../../core/commands/table.ts";
import { AgentDesktop } from "../../../mod.ts";
import { EXECUTABLE, startDesktop } from "../../support/mod.ts";
import { connectStdio } from "./clients.ts";
import { withBinding } from "./python.ts";

const YES = { action: "accept", content: { approve: true } };

Deno.test("the person's guards through MCP and the libraries", async (t) => {
  await using desktop = await startDesktop();
  const fixture = await desktop.fixture("gtk3");
  const { env } = desktop.outside.options;
  using library = new AgentDesktop({ executable: EXECUTABLE, env, desktop: desktop.name });
  const { app } = fixture;
  const send = { ref_id: "button:Send", app };
  const draft = (value) => library.setValue({ ref_id: "textfield:Message", value, app, no_changes: true });

  for (const kind of ["1.x", "2.x, stateless"]) {
    await t.step(`the person answers in the ${kind} client's own prompt`, async () => {
      let answer;
      const asked = [];
      const onPrompt = ({ message }) => (asked.push(message), answer());
      await using mcp = await connectStdio(kind, desktop.cli, [], { onPrompt });
      const { sent } = fixture.state;
      const sending = async (text, reply) => {
        await draft(text);
        answer = reply;
        return (await mcp.call("click", send)).text;
      };
      const [denied, pending] = [/^Outcome: refused\nPOLICY_DENIED/, /^Outcome: refused\nAPPROVAL_REQUIRED/];

      assert.match(await sending("Declined", () => ({ action: "decline" })), denied);
      assert.match(await sending("Declined", () => YES), denied, "A no is not asked about again");
      assert.match(await sending("Unticked", () => ({ action: "accept", content: { approve: false } })), denied);
      assert.match(await sending("Closed", () => ({ action: "cancel" })), pending);
      assert.match(await sending("Shown", () => draft("Changed meanwhile").then(() => YES)), pending);
      fixture.has({ sent });

      assert.match(await sending(`Yes\u202e ${kind}`, () => YES), /^Outcome: completed/);
      await fixture.becomes({ sent: [...sent, `Yes\u202e ${kind}`] });
      assert.equal(asked.length, 5);
      assert.match(asked[4], /button "Send"[^]*\nThe text: ".*Yes\\u202e/);
    });
  }

  await t.step("a path from an MCP caller reaches no file of another kind", async () => {
    await using mcp = await connectStdio("1.x", desktop.cli, ["--output=json"]);
    const { session_id: session } = await library.sessionStart();
    const [page, startUp] = [desktop.path("mine.html"), desktop.path(".bash_profile")];
    Deno.writeTextFileSync(page, "<!doctype html>Mine");
    const exported = (out) => ({ command: "trace export", args: { out }, session });
    const commands_json = [
      exported(page),
      exported(startUp),
      { command: "screenshot", args: { output_path: startUp } },
      exported(desktop.path("trace.html")),
      exported(desktop.path("trace.html")),
    ];
    const { results } = (await mcp.call("batch", { commands_json })).structuredContent.data;
    assert.deepEqual(results.map(({ error }) => error?.code), [...Array(3).fill("INVALID_ARGS"), undefined, undefined]);
    assert.equal(Deno.readTextFileSync(page), "<!doctype html>Mine");
    assert.throws(() => Deno.statSync(startUp), Deno.errors.NotFound);
  });

  await t.step("no door of an agent's can approve, resume or loosen, alone or in a batch", async () => {
    await using mcp = await connectStdio("1.x", desktop.cli, ["--output=json", "--tools=all"]);
    const { sent, presses } = fixture.state;
    await draft("Never approved");
    const id = (await mcp.call("click", send)).structuredContent.error.details.approval_id;
    await library.policyRevoke({ capability: "clipboard" });
    await library.pause();
    const policy = await desktop.cli.ok("policy", "show");

    const alone = [
      { command: "approvals approve", args: { id } },
      { command: "resume", args: {} },
      { command: "policy grant", args: { capability: "clipboard" } },
      { command: "policy set", args: { key: "ask_before_send", value: "false" } },
    ];
    for (const { name } of ALL_COMMANDS.filter(({ forPerson }) => forPerson)) {
      assert.ok(alone.some(({ command }) => command === name), `${name} is not tried`);
      assert.equal(library[name.replace(/ ./, (next) => next[1].toUpperCase())], undefined);
    }
    const byAction = { command: "approvals", args: { action: "approve", id } };
    const batches = [...alone, byAction].map((entry) => ({ command: "batch", args: { commands_json: [entry] } }));
    const attempts = [...alone, ...batches, { command: "click", args: { ref_id: "button:Press", app } }];

    const script = `adapter = lib.ad_adapter_create()
for each in json.loads(${JSON.stringify(JSON.stringify(attempts))}):
    out = ctypes.c_void_p()
    lib.ad_call(adapter, each["command"].encode(), json.dumps(each["args"]).encode(), ctypes.byref(out))
    print(ctypes.string_at(out).decode())`;
    const viaTool = async ({ command, args }) => (await mcp.call(command.replace(" ", "_"), args)).structuredContent;
    const doors = {
      MCP: await Promise.all(attempts.map(viaTool)),
      TypeScript: await Promise.all(attempts.map((request) => library.request(request))),
      C: (await desktop.output(...withBinding(script))).split("\n").map((line) => JSON.parse(line)),
    };
    for (const [door, envelopes] of Object.entries(doors)) {
      const errors = envelopes.map(({ error, data }) => error ?? data.results[0].error);
      assert.equal(errors.length, attempts.length);
      assert.equal(errors.pop().code, "PAUSED", door);
      for (const { message } of errors) assert.match(message, /Only the person|There is no tool|part of a batch/, door);
    }
    assert.deepEqual(await desktop.cli.ok("policy", "show"), policy);
    assert.equal((await library.approvalsList()).approvals.find((each) => each.id === id).status, "pending");
    fixture.has({ sent, presses });
  });
});
