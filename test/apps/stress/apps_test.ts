import assert from "node:assert/strict";
import { eventually, startDesktop } from "../../support/mod.ts";
import { clientOf, failure, kill, PATIENT } from "./rig.ts";

const UNANSWERED = ["APP_UNRESPONSIVE", "TIMEOUT"];
const FOR_EVER = 600_000;

Deno.test("apps and daemons that fail in mid-call", async (t) => {
  await using desktop = await startDesktop();
  using client = clientOf(desktop);
  const bystander = await desktop.fixture("gtk3", { name: "bystander" });
  const press = async (app) => {
    const presses = app.state.presses + 1;
    await client.click({ ref_id: "button:Press", window_id: app.windowId, ...PATIENT });
    await app.becomes({ presses });
  };
  const useRealPointer = () => client.doubleClick({ ref_id: "group:Pad", window_id: bystander.windowId, ...PATIENT });

  for (const [toolkit, how] of [["gtk3", "double-click"], ["gtk4", "click"], ["qt6", "click"]]) {
    await using app = await desktop.fixture(toolkit, { blockMs: FOR_EVER });
    const scope = { window_id: app.windowId };
    const ref_id = await app.ref("button", "Press");

    await t.step(`${toolkit} redraws: a ref keeps to its button while others are put above it`, async () => {
      const second = await app.ref("button", "Second");
      const times = (call) => Array.from({ length: 4 }, call);
      await Promise.all([
        ...times(
          () => [
            client.click({ ref_id: "button:Insert above", ...scope, ...PATIENT }),
            client.click({ ref_id: second, ...PATIENT }),
          ],
        ).flat(),
        ...times(() => client.snapshot({ ...scope, ...PATIENT })),
      ]);
      await app.becomes({ picked: Array(4).fill("Second") });
    });

    await t.step(`${toolkit} redraws: of two clicks on a button that destroys itself, one is stale`, async () => {
      const remove = { ref_id: await app.ref("button", "Remove me"), ...PATIENT };
      const both = await Promise.all([remove, remove].map((args) => client.request({ command: "click", args })));
      assert.deepEqual(both.map(({ error }) => error && [error.code, error.disposition.delivery]).sort(), [[
        "STALE_REF",
        "not_delivered",
      ], undefined]);
      await app.becomes({ removed: true });
    });

    await t.step(`${toolkit} freezes: nothing is sent, and other apps are served meanwhile`, async () => {
      app.program.kill("SIGSTOP");
      await failure(client.click({ ref_id, timeout_ms: 300 }), UNANSWERED);
      await failure(client.read({ ...scope, timeout_ms: 300 }), UNANSWERED);
      const cancellation = new AbortController();
      const { signal } = cancellation;
      const stuck = [
        client.click({ ref_id, timeout_ms: FOR_EVER }, { signal }),
        client.press({ combo: "f5", ...scope, timeout_ms: FOR_EVER }, { signal }),
      ].map((call) => failure(call, UNANSWERED));
      try {
        await press(bystander);
        await useRealPointer();
      } finally {
        cancellation.abort();
        await Promise.allSettled(stuck);
        app.program.kill("SIGCONT");
      }
      await Promise.all(stuck);
      await press(app);
      app.has({ presses: 1, keys: [] });
    });

    await t.step(`${toolkit} hangs in its handler and then crashes: the ${how} is not safe to repeat`, async () => {
      const slow = await app.ref(toolkit === "gtk4" ? "button" : "checkbox", "Slow");
      const waiting = client.request({
        command: "wait",
        args: { element: ref_id, predicate: "value", value: "never", timeout: FOR_EVER },
      });
      const clicking = client.request({ command: how, args: { ref_id: slow, timeout_ms: FOR_EVER } });
      await app.becomes({ slow: 1 });
      try {
        await press(bystander);
        await useRealPointer();
      } finally {
        app.program.kill("SIGSEGV");
      }
      const { data, error } = await clicking;
      assert.equal((data ?? error).disposition.retry, "unsafe", JSON.stringify(data ?? error));
      assert.notEqual((data ?? error).disposition.delivery, "delivered_verified");
      assert.equal((await waiting).error.code, "STALE_REF");
      await failure(client.click({ ref_id }), "STALE_REF");
      await eventually(() => failure(client.read(scope), "WINDOW_NOT_FOUND"));
    });
  }

  await t.step("the daemon freezes: a cancelled change returns as uncertain, and is not sent on waking", async () => {
    const { pid } = await client.daemonStatus();
    const ref_id = await bystander.ref("button", "Play");
    Deno.kill(pid, "SIGSTOP");
    await failure(client.click({ ref_id }, { signal: AbortSignal.timeout(100) }), "INTERNAL", "delivery_uncertain")
      .finally(() => Deno.kill(pid, "SIGCONT"));
    await press(bystander);
    bystander.has({ playing: false });
  });

  await t.step(
    "the daemon is killed: typing is uncertain and not repeated, a wait is safe, and refs live on",
    async () => {
      const ref_id = await bystander.ref("textfield", "Notes");
      const { pid } = await client.daemonStatus();
      const text = "x".repeat(1000);
      const lost = Promise.all([
        failure(client.wait({ ms: FOR_EVER }), "INTERNAL"),
        failure(
          client.type({ ref_id, text, interval_ms: 200, timeout_ms: FOR_EVER }),
          "INTERNAL",
          "delivery_uncertain",
        ),
      ]);
      await bystander.until(({ notes }) => notes.length > 1);
      await kill(pid);
      await lost;
      assert.equal((await client.ledgerShow({ action: "type" })).rows[0].outcome, "unknown");
      await client.setValue({ ref_id, value: "After", ...PATIENT });
      await press(bystander);
      bystander.has({ notes: "After" });
    },
  );
});
