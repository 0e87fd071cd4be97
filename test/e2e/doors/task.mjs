// Drives the fixture app through the library, on Node, Bun or Deno. Usage: task.mjs LIBRARY EXECUTABLE APP TEXT
import assert from "node:assert/strict";
import process from "node:process";

const [library, executable, app, text] = process.argv.slice(2);
const { AgentDesktop, CommandError, desktopTools } = await import(library);
const desktop = new AgentDesktop({ executable, desktop: "test" });

assert.match((await desktop.read({ app })).text, /button "Press"/);
await desktop.setValue({ ref_id: "textfield:Name", value: text });
assert.match((await desktop.click({ ref_id: "button:Press" })).changes.text, /Pressed \d/);

await assert.rejects(desktop.listWindows({ app: "absent" }), (error) => {
  return error instanceof CommandError && error.code === "APP_NOT_FOUND" && error.disposition.retry === "safe";
});
await assert.rejects(desktop.click({ ref_id: "button:Press" }, { desktop: "other" }), { code: "INVALID_ARGS" });
const never = { text: "Never shown", app, timeout: 600_000 };
await assert.rejects(desktop.wait(never, { signal: AbortSignal.timeout(50) }), { code: "TIMEOUT" });

assert.ok(desktopTools.some(({ name }) => name === "desktop_read"));
assert.ok((await desktop.callTool("desktop_read", { app })).content[0].text.includes(text));

const waiting = desktop.wait(never);
desktop[Symbol.dispose]();
await assert.rejects(waiting, { code: "TIMEOUT" });
await assert.rejects(desktop.status(), { code: "INVALID_ARGS" });
