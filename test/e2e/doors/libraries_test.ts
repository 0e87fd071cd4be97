import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { librarySources } from "../../../ffi/build.ts";
import { ERROR_CODES } from "../../../platform/errors.ts";
import { EXECUTABLE, REPOSITORY, Sandbox, startDesktop } from "../../support/mod.ts";
import { withBinding } from "./python.ts";

const here = (name) => join(import.meta.dirname, name);

/** Bun's makers publish its binary as one npm package for each system. */
async function bun() {
  const manifest = `npm:@oven/bun-linux-${Deno.build.arch === "x86_64" ? "x64" : "aarch64"}@1.5.0/package.json`;
  await import(manifest, { with: { type: "json" } });
  return join(dirname(fileURLToPath(import.meta.resolve(manifest))), "bin", "bun");
}

Deno.test("each library finishes a task in a real app", async (t) => {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  const { pid } = await desktop.cli.ok("daemon", "status");
  const onDesktop = ["env", `AGENT_DESKTOP_DESKTOP=${desktop.name}`];
  // A caller's own environment, and not that of an app on the desktop.
  desktop.env = desktop.outside.options.env;

  await t.step("C, under AddressSanitizer, with bad arguments and eight threads", async () => {
    const flags = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-Wall", "-Werror", "-pthread"];
    await desktop.output(
      "cc",
      ...flags,
      "-I",
      join(REPOSITORY, "ffi"),
      "-o",
      "task",
      here("task.c"),
      ...librarySources(),
    );
    // AddressSanitizer before GCC 13 fails at random under wide address randomisation.
    const fixedLayout = (await desktop.spawn(["setarch", "-R", "true"]).finish()).exit === 0 ? ["setarch", "-R"] : [];
    await desktop.output(...onDesktop, `AGENT_DESKTOP_BIN=${EXECUTABLE}`, ...fixedLayout, "./task", app.app);
    await app.becomes({ name: "From C é", notes: '"a\\b"}', presses: 1, marks: 1 });
  });

  await t.step("Python through ctypes, which finds the executable beside the library", async () => {
    const script = `adapter = lib.ad_adapter_create()
call(adapter, "set-value", ref_id="textfield:Name", value="From Python 😀", app="${app.app}")
print(call(adapter, "get", ref_id="textfield:Name")["value"])`;
    assert.equal(await desktop.output(...onDesktop, ...withBinding(script)), "From Python 😀");
    await app.becomes({ name: "From Python 😀" });
  });

  const runtimes = { Node: ["node"], Bun: [await bun()], Deno: [Deno.execPath(), "run", "-A", "--no-config"] };
  for (const [name, command] of Object.entries(runtimes)) {
    await t.step(name, async () => {
      const presses = app.state.presses + 1;
      const library = join(REPOSITORY, "dist", "mod.js");
      await desktop.output(
        "env",
        "DO_NOT_TRACK=1",
        ...command,
        here("task.mjs"),
        library,
        EXECUTABLE,
        app.app,
        `From ${name}`,
      );
      await app.becomes({ name: `From ${name}`, presses });
    });
  }

  assert.equal((await desktop.cli.ok("daemon", "status")).pid, pid, "One daemon served them all");
});

Deno.test("the C library starts a daemon, starts another when it has gone, and says when it cannot", async () => {
  await using sandbox = new Sandbox();
  const script = `import os
adapter = lib.ad_adapter_create()
first = call(adapter, "daemon stop")["pid"]
assert call(adapter, "daemon status")["pid"] != first
os.environ["AGENT_DESKTOP_BIN"] = os.path.abspath("absent")
try: call(lib.ad_adapter_create(), "status")
except RuntimeError as error: print(error)`;
  assert.match(await sandbox.output(...withBinding(script)), /executable was not found/);
});

Deno.test("the C library's error codes are the engine's", () => {
  const source = (path) => Deno.readTextFileSync(join(REPOSITORY, "ffi", path));
  const declared = [...source("agent_desktop.h").matchAll(/AD_RESULT_ERR_(\w+) = (-\d+)/g)];
  assert.deepEqual(Object.fromEntries(declared.map(([, name, value]) => [name, Number(value)])), ERROR_CODES);
  const parsed = /CODES\[\] = \{([^}]*)/.exec(source("src/errors.c"))[1].match(/\w+/g);
  assert.deepEqual(Object.fromEntries(parsed.map((name, index) => [name, -1 - index])), ERROR_CODES);
});
