import assert from "node:assert/strict";
import { startDesktop } from "../../support/mod.ts";

Deno.test("commands that name a window and no element", async (t) => {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  const { cli } = desktop;
  await cli.ok("focus-window", ...app.scope);

  await t.step("type goes to the field that has the keyboard, and is read back", async () => {
    await cli.ok("focus", "textfield:Name", ...app.scope);
    const { disposition } = await cli.ok("type", "window", "Ada Lovelace");
    assert.equal(disposition.delivery, "delivered_verified");
    await app.becomes({ name: "Ada Lovelace" });
    await cli.fails("INVALID_ARGS", "type", "window", "hunter2", "--secret");
  });

  await t.step("a space that could press Send is asked about", async () => {
    await cli.ok("set-value", "textfield:Message", "hello");
    await cli.ok("focus", "button:Send");
    await cli.fails("APPROVAL_REQUIRED", "type", "window", "a b");
    await app.becomes({ message: "hello", sent: [] });
  });

  await t.step("text output says when it leaves a picture out", async () => {
    for (const command of ["look", "screenshot"]) {
      const printed = async (...path) => (await cli.raw(command, ...path, ...app.scope, "--output", "text")).stdout;
      assert.match(await printed(), /picture is left out/);
      assert.doesNotMatch(await printed(`${command}.png`), /picture is left out/);
    }
  });
});
