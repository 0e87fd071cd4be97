import assert from "node:assert/strict";
import { join } from "node:path";
import { eventually, REPOSITORY, Sandbox, startDesktop } from "../support/mod.ts";
import { scopeOf, UNHURRIED } from "../support/trees.ts";

Deno.test("with no display, the error says how to get one", async () => {
  await using sandbox = new Sandbox();
  const error = await sandbox.cli.fails("PLATFORM_NOT_SUPPORTED", "snapshot", "--app", "anything");
  assert.match(error.suggestion, /desktop start/);
  assert.equal((await sandbox.cli.ok("status")).permissions.accessibility.state, "denied");
});

Deno.test("apps that cannot be read", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const { cli } = desktop;
  const [frozen, healthy] = await Promise.all([desktop.fixture("gtk3", { blockMs: 600_000 }), desktop.fixture("qt5")]);

  async function othersStillAnswer() {
    assert.ok((await cli.ok("list-windows")).some(({ id }) => id === frozen.windowId));
    assert.match((await cli.ok("read", "--app", healthy.app, ...UNHURRIED)).text, /button "Press"/);
  }

  await t.step("an unknown app is APP_NOT_FOUND", () => cli.fails("APP_NOT_FOUND", "snapshot", "--app", "no-such-app"));

  await t.step("a suspended app is APP_UNRESPONSIVE, and can be read again once it runs", async () => {
    frozen.program.kill("SIGSTOP");
    await eventually(() => cli.fails("APP_UNRESPONSIVE", "read", ...frozen.scope));
    await othersStillAnswer();
    frozen.program.kill("SIGCONT");
    await cli.ok("read", ...frozen.scope, ...UNHURRIED);
  });

  await t.step("an app stuck in a handler is APP_UNRESPONSIVE, also to a daemon that has never met it", async () => {
    await cli.run("click", "checkbox:Slow", ...frozen.scope, "--no-changes", "--timeout-ms", 1500);
    await frozen.becomes({ slow: 1 });
    await cli.fails("APP_UNRESPONSIVE", "snapshot", ...frozen.scope, "--timeout-ms", 1000);
    await cli.ok("daemon", "stop");
    await othersStillAnswer();
    await cli.fails("APP_UNRESPONSIVE", "snapshot", ...frozen.scope, "--timeout-ms", 1000);
  });

  await t.step("a window with no tree is listed as such, and reading it names a remedy", async () => {
    const script = join(REPOSITORY, "test", "fixtures", "gtk3.py");
    desktop.spawn(["/usr/bin/python3", "-B", script, "mute.json", "--title=Mute"], { env: { NO_AT_BRIDGE: "1" } });
    const scope = await scopeOf(desktop, /^Mute$/);
    assert.equal((await cli.ok("list-windows")).find(({ id }) => id === scope[1]).accessible, false);
    const error = await cli.fails("ACTION_NOT_SUPPORTED", "snapshot", ...scope);
    assert.equal(error.details.kind, "window_without_accessibility_element");
    assert.match(error.suggestion, /agent-desktop launch/);
  });

  await t.step("with no session bus, windows are listed and reading one says what is missing", async () => {
    await using lone = new Sandbox({ DISPLAY: desktop.env.DISPLAY, XAUTHORITY: desktop.env.XAUTHORITY });
    assert.ok((await lone.cli.ok("list-windows")).some(({ id }) => id === healthy.windowId));
    const error = await lone.cli.fails("PLATFORM_NOT_SUPPORTED", "read", ...healthy.scope);
    assert.equal(error.details.kind, "no_session_bus");
  });

  await t.step("a ref into an app that has exited is STALE_REF", async () => {
    const ref = await healthy.ref("button", "Press");
    await healthy[Symbol.asyncDispose]();
    await cli.fails("STALE_REF", "click", ref);
  });
});
