import assert from "node:assert/strict";
import { startPython } from "../../support/fixture.ts";
import { eventually, type Json, Sandbox, until } from "../../support/mod.ts";

Deno.test("a bare X server", async (t) => {
  await using sandbox = new Sandbox();
  // Far above the numbers that servers pick for themselves, so that no other takes it while this one is down.
  const display = `:${2000 + Deno.pid % 20_000}`;
  const start = async () => {
    const program = sandbox.spawn([
      "Xvfb",
      display,
      "-displayfd",
      "1",
      "-screen",
      "0",
      "1000x700x16",
      "-nolisten",
      "tcp",
      "-noreset",
    ]);
    sandbox.defer(() => {
      for (const signal of ["SIGCONT", "SIGTERM"] as const) program.kill(signal);
      return program.exited;
    });
    await until("Xvfb to listen", () => program.stdout.includes("\n"));
    return program;
  };
  const server = await start();
  sandbox.env = { ...sandbox.env, DISPLAY: display, NO_AT_BRIDGE: "1" };
  const cli = sandbox.cli.with({ env: { DISPLAY: display } });
  await cli.ok("list-displays");
  await using _daemon = { [Symbol.asyncDispose]: async () => void await cli.raw("daemon", "stop") };

  await t.step("with no window manager, windows are listed, moved, focused and captured", async () => {
    await using _person = startPython(sandbox, "person.py", [sandbox.path("person.json")]);
    const { id } = await until(
      "the window",
      async () => (await cli.ok("list-windows")).find(({ title }: Json) => title === "Person"),
    );
    const scope = ["--window-id", id];
    await cli.ok("move-window", ...scope, "--x", 40, "--y", 50);
    await cli.ok("--headed", "focus-window", ...scope);
    assert.match(await sandbox.output("xdotool", "getwindowfocus", "getwindowgeometry"), /Position: 40,50/);
    await cli.fails("ACTION_NOT_SUPPORTED", "minimize", ...scope);
    await eventually(async () => {
      await cli.ok("screenshot", "window.png", ...scope);
      assert.equal(await sandbox.output("convert", "window.png", "-format", "%[hex:p{100,60}]", "info:"), "FFFFFF");
    });
  });

  await t.step("while it is frozen, calls time out and the daemon still answers", async () => {
    server.kill("SIGSTOP");
    await cli.fails("TIMEOUT", "clipboard-get", "--timeout-ms", 200);
    await cli.fails("TIMEOUT", "screenshot", "--timeout-ms", 200);
    await cli.ok("daemon", "status");
    server.kill("SIGCONT");
    assert.equal((await cli.ok("screenshot")).width, 1000);
  });

  await t.step("when it has gone, the daemon says so, and connects again once it is back", async () => {
    const { pid } = await cli.ok("daemon", "status");
    server.kill("SIGTERM");
    await server.exited;
    await cli.fails("PLATFORM_NOT_SUPPORTED", "list-displays");
    await start();
    await cli.ok("clipboard-set", "back");
    assert.equal(await sandbox.output("xclip", "-o", "-selection", "clipboard"), "back");
    assert.equal((await cli.ok("daemon", "status")).pid, pid);
  });
});
