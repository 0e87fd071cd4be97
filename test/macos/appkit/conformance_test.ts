/** Runs only on a Mac whose terminal or runner has the Accessibility and Screen Recording permissions. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { conformance } from "../../conformance/mod.ts";
import { Sandbox } from "../../support/sandbox.ts";

conformance({
  name: "AppKit",
  // A pop-up button shows its options only by opening its menu, which takes the keyboard.
  flags: { select: ["--borrow-focus"] },
  async start() {
    await using cleanup = new AsyncDisposableStack();
    const sandbox = cleanup.use(new Sandbox({ LANG: "en_US.UTF-8" }));
    const { permissions } = await sandbox.cli.ok("status");
    assert.equal(permissions.accessibility.state, "granted", permissions.accessibility.suggestion);
    const [program, statePath] = [sandbox.path("Fixture"), sandbox.path("fixture.json")];
    await sandbox.output(
      "clang",
      "-fobjc-arc",
      "-framework",
      "Cocoa",
      "-o",
      program,
      join(import.meta.dirname!, "fixture.m"),
    );
    sandbox.spawn([program, statePath]);
    const owned = cleanup.move();
    return {
      cli: sandbox.cli,
      app: "Fixture",
      statePath,
      clipboardText: () => sandbox.output("pbpaste"),
      [Symbol.asyncDispose]: () => owned.disposeAsync(),
    };
  },
});
