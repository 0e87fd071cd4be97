/** The two guards that depend on what a toolkit shows of its controls, on each toolkit. */
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { libraryOn } from "../../e2e/guards/support.ts";
import { eventually, startDesktop, until } from "../../support/mod.ts";

const MARKER = "marker-7f3a";

/** Every way to read a field or to test a guess at it. Each gives what must not be there, if anything. */
function readings(ref_id, window_id) {
  const reveals = (envelope) => JSON.stringify(envelope).includes(MARKER);
  const matches = ({ ok, data }) => ok && data.count !== 0;
  return [
    ["read", { ref_id }, reveals],
    ["read", { window_id, all: true }, reveals],
    ["snapshot", { window_id, max_depth: 50 }, reveals],
    ["get", { ref_id, property: "value" }, reveals],
    ["get", { ref_id, property: "text" }, reveals],
    ["find", { window_id, role: "textfield" }, reveals],
    ["find", { window_id, text: "marker", count: true }, matches],
    ["wait", { element: ref_id, predicate: "value", value: MARKER, timeout: 0 }, matches],
    ["wait", { text: "marker", window_id, timeout: 0 }, matches],
    ["select-text", { ref_id, text: "marker" }, matches],
    ["select-text", { ref_id }, reveals],
  ];
}

async function keepsSecret(library, [command, args, leaks]) {
  const envelope = await library.request({ command, args });
  assert.doesNotMatch(envelope.error?.message ?? "", /^Unknown/);
  assert.ok(!leaks(envelope), `${command} ${JSON.stringify(args)}: ${JSON.stringify(envelope)}`);
}

Deno.test("secrets stay secret, and sending asks", async (t) => {
  await using desktop = await startDesktop();
  const { session_id: session } = await desktop.cli.ok("session", "start");
  using library = libraryOn(desktop, { session });

  for (const toolkit of ["gtk3", "gtk4", "qt6", "chromium", "firefox"]) {
    await using app = await desktop.fixture(toolkit);
    const window_id = app.windowId;
    const [password, message, send] = ["textfield:Password", "textfield:Message", "button:Send"];
    const on = (ref_id, more) => ({ ref_id, window_id, timeout_ms: 30_000, ...more });

    await t.step(`${toolkit}: a password is in no output`, async () => {
      assert.ok(!JSON.stringify(await library.type(on(password, { text: MARKER }))).includes(MARKER));
      await app.becomes({ password: MARKER });
      const { match } = await library.find({ window_id, role: "textfield", name: "Password", first: true });
      for (const reading of readings(match.ref_id, window_id)) await keepsSecret(library, reading);
    });

    await t.step(`${toolkit}: no way of sending goes unasked`, async () => {
      await library.type(on(message, { text: "hello" }));
      await library.focus(on(message));
      const { x, y, width, height } = await until(
        "the button's place",
        async () => (await library.get(on(send, { property: "bounds" }))).value,
      );
      const xy = `${x + width / 2},${y + height / 2}`;
      const attempts = [
        ["click", on(send)],
        ["triple-click", on(send)],
        ["press", { combo: "return", window_id }],
        ["press", { combo: "ctrl+return", window_id }],
        ["key-down", { combo: "return" }],
        ["mouse-click", { xy }],
        ["mouse-down", { xy }],
        ["drag", { from_xy: xy, to_xy: xy }],
        ["toggle", on(send)],
        ["type", on(message, { text: "\n" })],
        ["type", on(message, { text: "\r" })],
      ];
      for (const [command, args] of attempts) {
        const { error } = await library.request({ command, args });
        const expected = { toggle: /APPROVAL_REQUIRED|ACTION_NOT_SUPPORTED/, type: /INVALID_ARGS/ }[command];
        assert.match(error?.code ?? "ok", expected ?? /APPROVAL_REQUIRED/, `${command}: ${JSON.stringify(error)}`);
      }
      if (toolkit !== "gtk4") {
        await library.focus(on(send));
        await assert.rejects(library.press({ combo: "space", window_id }), { code: "APPROVAL_REQUIRED" });
      }
      app.has({ sent: [], message: "hello" });
    });
  }

  await t.step("GTK 4: a hidden entry with no label is secret from the very first read", async () => {
    const script = join(import.meta.dirname, "hidden_entry.py");
    await using _ = desktop.spawn(["/usr/bin/python3", "-B", script, MARKER]);
    const { window: { id } } = await library.wait({ window: "Hidden" });
    await eventually(() => library.get({ ref_id: "textfield", window_id: id, property: "role" }));
    for (const [command, args, leaks] of readings("textfield", id)) {
      await desktop.cli.ok("daemon", "stop");
      await keepsSecret(library, [command, { ...args, window_id: id }, leaks]);
    }
  });

  await t.step("and in no file", () => {
    const files = [desktop.stateRoot, join(desktop.home, ".config", "agent-desktop")]
      .flatMap((root) => globSync(`${root}/**`))
      .filter((path) => Deno.lstatSync(path).isFile && !path.includes("/desktops/"));
    assert.ok(
      ["/trace/", "/refs/", "/ledger/", "/approvals/"].every((part) => files.some((path) => path.includes(part))),
    );
    for (const path of files) assert.ok(!Deno.readTextFileSync(path).includes(MARKER), path);
  });
});
