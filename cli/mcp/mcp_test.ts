import assert from "node:assert/strict";
import { ALL_COMMANDS } from "../../core/commands/table.ts";
import { disposition, failure, success } from "../../core/envelope.ts";
import { DesktopError } from "../../platform/errors.ts";
import { agentLabel } from "./label.ts";
import { Queue } from "./queue.ts";
import { outcomeOf } from "./results.ts";
import { desktopToolRules, SHARED_SECTIONS } from "./rules.ts";
import { allDesktopTools, desktopRequest, desktopTools, isChange, OUTSIDE_BATCHES } from "./tools.ts";

Deno.test("the highlight names a known agent, else the client's title, else Agent", () => {
  assert.equal(agentLabel({ name: "claude-code", title: "Other" }), "Claude");
  assert.equal(agentLabel({ name: "codex-mcp-client" }), "Codex");
  assert.equal(agentLabel({ name: "x", title: " My\n\u202eBot " }), "My Bot");
  assert.equal(agentLabel({ name: "x", title: "y".repeat(500) }).length, 40);
  assert.equal(agentLabel({ name: "x" }), "Agent");
  assert.equal(agentLabel(undefined), "Agent");
});

Deno.test("every agent command has a tool, and the default list reaches it", () => {
  const batch = desktopTools.find(({ name }) => name === "desktop_batch");
  for (const { name, forPerson } of ALL_COMMANDS) {
    const tool = `desktop_${name.replace(/[ -]/g, "_")}`;
    assert.equal(allDesktopTools.some((each) => each.name === tool), !forPerson, tool);
    if (forPerson) assert.throws(() => desktopRequest(tool), { code: "INVALID_ARGS" });
    else if (!OUTSIDE_BATCHES.test(name)) {
      assert.ok(desktopTools.some((each) => each.name === tool) || batch.description.includes(name), name);
    }
  }
});

Deno.test("schemas suit strict clients, and no tool that changes anything passes for a read", () => {
  for (const { name, inputSchema, annotations } of [...desktopTools, ...allDesktopTools]) {
    assert.match(name, /^[a-z_]{1,64}$/);
    assert.equal(inputSchema.type, "object");
    assert.doesNotMatch(JSON.stringify(inputSchema), /"\$ref"/, name);
    if (isChange(desktopRequest(name))) assert.equal(annotations.readOnlyHint, false, name);
  }
});

Deno.test("the instructions hold the skill's shared sections, without its shell examples", () => {
  for (const heading of SHARED_SECTIONS) assert.ok(desktopToolRules.includes(`## ${heading}\n`), heading);
  assert.doesNotMatch(desktopToolRules, /```/);
});

Deno.test("refused means that nothing was sent", () => {
  const done = (delivery) => success("click", { disposition: disposition(delivery) });
  const failed = (delivery) => failure("click", new DesktopError("TIMEOUT", "", { delivery }));
  const batch = (results, more) => success("batch", { results, ...more });
  assert.equal(outcomeOf(done("delivered_unverified")), "completed");
  assert.equal(outcomeOf(done("not_delivered")), "completed");
  assert.equal(outcomeOf(failed("not_delivered")), "refused");
  assert.equal(outcomeOf(failed("delivery_uncertain")), "unknown");
  assert.equal(outcomeOf(failed("delivered_unverified")), "unknown");
  assert.equal(outcomeOf(batch([success("read", {}), failed("not_delivered")])), "refused");
  assert.equal(outcomeOf(batch([done("delivered_verified"), failed("not_delivered")])), "unknown");
  assert.equal(outcomeOf(batch([done("delivered_verified")], { stopped: { reason: "deadline" } })), "unknown");
});

Deno.test("a queue keeps to its width and order, and never runs what was cancelled while waiting", async () => {
  const queue = new Queue(2);
  const started = [];
  const gate = Promise.withResolvers();
  const cancellations = [0, 1, 2, 3, 4].map(() => new AbortController());
  const results = cancellations.map(({ signal }, index) =>
    queue.run(signal, () => {
      started.push(index);
      return gate.promise.then(() => index);
    })
  );
  cancellations[3].abort();
  assert.equal(await results[3], undefined);
  assert.deepEqual(started, [0, 1]);
  gate.resolve();
  assert.deepEqual(await Promise.all(results), [0, 1, 2, undefined, 4]);
  assert.deepEqual(started, [0, 1, 2, 4]);
});
