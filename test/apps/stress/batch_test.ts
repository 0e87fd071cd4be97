import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { writeFileSync } from "node:fs";
import { startDesktop } from "../../support/mod.ts";

const asWindows = (batch) => `\ufeff${JSON.stringify(batch, null, 2).replaceAll("\n", "\r\n")}\r\n`;

Deno.test("batch input", async (t) => {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  const { cli } = desktop;
  const saved = (content) => (writeFileSync(desktop.path("batch.json"), content), "batch.json");
  const fill = (value) => ({
    command: "set-value",
    args: { ref_id: "textfield:Notes", app: app.app, timeout_ms: 60_000, value },
  });

  await t.step("it arrives the same however Windows saved, piped or quoted it", async () => {
    const ways = [
      ["piped", (batch) => cli.with({ stdin: asWindows(batch) }).ok("batch", "--stdin")],
      ["saved", (batch) => cli.ok("batch", "--file", saved(asWindows(batch)))],
      ["quotes dropped", (batch) => cli.ok("batch", JSON.stringify(batch).replaceAll('"', ""))],
      ["quotes escaped", (batch) => cli.ok("batch", JSON.stringify(batch).replaceAll('"', '\\"'))],
    ];
    for (const [way, send] of ways) {
      const notes = `${way}, é你好😀\nC:\\temp`;
      await send([fill(notes)]);
      await app.becomes({ notes });
    }
  });

  await t.step("UTF-16 is refused, with the cause and the cure", async () => {
    const stdin = Buffer.from(asWindows([fill("Ran")]), "utf16le");
    const piped = await cli.with({ stdin }).fails("INVALID_ARGS", "batch", "--stdin");
    const file = await cli.fails("INVALID_ARGS", "batch", "--file", saved(stdin));
    for (const error of [piped, file]) assert.match(`${error.message} ${error.suggestion}`, /not UTF-8.*PowerShell/);
  });

  await t.step("a slip in a later entry's ref, selector, key or condition keeps the first from running", async () => {
    const { notes } = app.state;
    const slips = [
      { command: "click", args: { ref_id: "@e3" } },
      { command: "click", args: { ref_id: "buton:Press" } },
      { command: "press", args: { combo: "ctrl+nonsense" } },
      { command: "click", args: { ref_id: "button:Press", expect: ["Pressed"] } },
    ];
    for (const slip of slips) {
      assert.equal(
        (await cli.fails("INVALID_ARGS", "batch", JSON.stringify([fill("Ran"), slip]))).details.batch_index,
        1,
      );
    }
    app.has({ notes });
  });
});
