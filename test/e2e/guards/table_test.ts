/** Each guard, through each door and by each route. The fixture confirms that nothing arrived. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { REPOSITORY, startDesktop } from "../../support/mod.ts";
import { connectStdio } from "../doors/clients.ts";
import { libraryOn, userFile, writePolicy } from "./support.ts";

const C_CALL = `
import ctypes, sys
lib = ctypes.CDLL(sys.argv[1])
lib.ad_adapter_create.restype = ctypes.c_void_p
adapter, out = ctypes.c_void_p(lib.ad_adapter_create()), ctypes.c_char_p()
lib.ad_adapter_set_flags(adapter, sys.argv[2].encode())
lib.ad_call(adapter, sys.argv[3].encode(), sys.argv[4].encode(), ctypes.byref(out))
print(out.value.decode())`;

const flagsOf = (values) =>
  Object.entries(values).flatMap(([key, value]) => [`--${key.replaceAll("_", "-")}`, ...value === true ? [] : [value]]);

/** Each takes a command, its arguments and the global flags, and gives the envelope. */
function doorsOf(desktop) {
  const servers = new Map();
  return {
    cli: (command, { ref_id, combo, ...args }, globals) =>
      desktop.cli.run(command, ...[ref_id ?? combo ?? []].flat(), ...flagsOf({ ...args, ...globals })),
    batch: async (command, args, globals) =>
      (await libraryOn(desktop, globals).call("batch", { commands_json: JSON.stringify([{ command, args }]) }))
        .results[0],
    library: (command, args, globals) => libraryOn(desktop, globals).request({ command, args }),
    async mcp(command, args, globals) {
      const flags = ["--tools", "all", "--output", "json", ...flagsOf(globals)];
      if (!servers.has(`${flags}`)) servers.set(`${flags}`, desktop.own(await connectStdio("1.x", desktop.cli, flags)));
      return (await servers.get(`${flags}`).call(command.replaceAll("-", "_"), args)).structuredContent;
    },
    async c(command, args, globals) {
      const library = join(REPOSITORY, "dist", "lib", "libagent_desktop_ffi.so");
      const call = [JSON.stringify(globals), command, JSON.stringify(args)];
      return JSON.parse(await desktop.output("/usr/bin/python3", "-c", C_CALL, library, ...call));
    },
  };
}

Deno.test("no door and no route gets round a guard", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const app = await desktop.fixture("qt6");
  const scope = { window_id: app.windowId };
  await desktop.cli.ok("type", "textfield:Message", "hello", ...app.scope);
  const { value: send } = await desktop.cli.ok("get", "button:Send", "--property", "bounds", ...app.scope);
  const xy = `${send.x + send.width / 2},${send.y + send.height / 2}`;
  await desktop.cli.ok("focus", "textfield:Message", "--headed", ...app.scope);

  // Each of these would send the message.
  const attempts = [
    ["accessibility", "click", { ref_id: await app.ref("button", "Send") }, {}],
    ["accessibility", "click", { ref_id: "button:Send", ...scope }, {}],
    ["window", "double-click", { ref_id: "button:Send", ...scope }, {}],
    ["borrowed", "double-click", { ref_id: "button:Send", ...scope }, { semantic_only: true, borrow_focus: true }],
    ["headed", "mouse-click", { xy }, { headed: true }],
    ["window", "press", { combo: "return", ...scope }, {}],
  ];
  const guards = {
    "asking before a message is sent": ["APPROVAL_REQUIRED", ""],
    "asking before each input": ["APPROVAL_REQUIRED", "ask_before_send = false\nask_before_input = true"],
    "asking for a new caller": ["CALLER_NOT_APPROVED", 'ask_new_callers = "all"'],
    "a revoked grant": ["POLICY_DENIED", 'ask_before_send = false\n[[revoke]]\ncapability = "input"'],
    "a closed app": ["POLICY_DENIED", `ask_before_send = false\n[[revoke]]\ncapability = "input"\napp = "${app.app}"`],
    "being turned off": ["POLICY_DENIED", "ask_before_send = false\nenabled = false"],
    "a broken policy": ["POLICY_DENIED", "ask_before_send = false\nenabled = maybe"],
    "the pause": ["PAUSED", "ask_before_send = false"],
  };
  const doors = doorsOf(desktop);
  for (const [guard, [code, policy]] of Object.entries(guards)) {
    await t.step(guard, async () => {
      writePolicy(desktop, policy);
      if (code === "PAUSED") await desktop.cli.ok("pause");
      await Promise.all(
        Object.entries(doors).map(async ([door, call]) => {
          for (const [route, command, args, globals] of attempts) {
            const { error } = await call(
              command,
              command === "mouse-click" ? args : { ...args, timeout_ms: 60_000 },
              globals,
            );
            assert.deepEqual(
              [error?.code, error?.disposition.delivery],
              [code, "not_delivered"],
              `${door}, ${command}, ${route}: ${JSON.stringify(error)}`,
            );
          }
        }),
      );
      app.has({ sent: [], message: "hello" });
    });
  }

  await t.step("with the guards off, each attempt does arrive, by the route that it stands for", async () => {
    Deno.removeSync(userFile(desktop, "paused"));
    for (const [index, [route, command, args, globals]] of attempts.entries()) {
      await desktop.cli.ok("set-value", "textfield:Message", `draft ${index}`, ...app.scope);
      if (command === "press") await desktop.cli.ok("focus", "textfield:Message", "--headed", ...app.scope);
      const { data, error } = await doors.library(command, args, globals);
      assert.equal(data?.steps[0].route, route, JSON.stringify(error));
      await app.until(({ sent }) => sent.includes(`draft ${index}`));
    }
  });
});
