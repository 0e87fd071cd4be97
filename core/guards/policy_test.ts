import assert from "node:assert/strict";
import { namesOfProgram, programOf } from "./callers.ts";
import { decide, parsePolicy } from "./policy.ts";
import { withoutRules, withSetting, withTable } from "./policy_file.ts";

function granted(text, capability, { door = "cli", app, program = "/usr/bin/agent" } = {}) {
  const use = {
    capability,
    door,
    app: app && [app],
    programs: () => namesOfProgram(program),
    now: Date.UTC(2027, 0, 1),
  };
  return decide(parsePolicy(text), use).granted;
}

Deno.test("the defaults", () => {
  assert.deepEqual(["input", "shell", "browser", "model"].map((each) => granted("", each)), [true, true, false, false]);
  assert.equal(granted("", "shell", { door: "mcp" }), false);
  for (const app of ["1password", "bitwarden", "org.keepassxc.keepassxc", "seahorse", "keychain access"]) {
    assert.deepEqual(["read", "input", "screenshot"].map((each) => granted("", each, { app })), [false, false, false]);
  }
});

Deno.test("the narrowest rule decides, so a broad grant opens no password manager", () => {
  const grant = (more) => `[[grant]]\ncapability = "read"\n${more}\n`;
  assert.equal(granted(grant('caller = "agent"'), "read", { app: "bitwarden" }), false);
  assert.equal(granted(grant('app = "Bitwarden"'), "read", { app: "bitwarden" }), true);
  const only = `[[revoke]]\ncapability = "read"\n${grant('app = "mousepad"')}`;
  assert.deepEqual(["mousepad", "thunar"].map((app) => granted(only, "read", { app })), [true, false]);
});

Deno.test("a name holds however it was typed or pasted", () => {
  const revoke = '[[revoke]]\ncapability = "read"\napp = " Cafe\u0301\u00a0Notes"';
  assert.equal(granted(revoke, "read", { app: "café notes" }), false);
});

Deno.test("a grant ends at its time, and holds only for its caller", () => {
  const grant = (more) => `[[grant]]\ncapability = "browser"\n${more}\n`;
  assert.equal(granted(grant("until = 2027-01-02T00:00:00Z"), "browser"), true);
  assert.equal(granted(grant("until = 2026-12-31T00:00:00Z"), "browser"), false);
  assert.equal(granted(grant('caller = "bot"'), "browser", { program: "/usr/bin/python3 /opt/bot.py" }), true);
  assert.equal(granted(grant('caller = "bot"'), "browser"), false);
});

Deno.test("a script goes by its own name and its interpreter's, and never by a door's", () => {
  const agent = { door: "mcp", program: "/opt/My Apps/node /opt/agent/cli.js" };
  const opens = (caller) => granted(`[[grant]]\ncapability = "shell"\ncaller = "${caller}"`, "shell", agent);
  const names = ["mcp", "node", "cli.js", "/opt/agent/cli.js", "/opt/My Apps/node", agent.program];
  assert.deepEqual([...names, "cli", "agent"].filter(opens), names);
});

Deno.test("a broken policy names its line", () => {
  const lines = {
    "version = 1\nenabled = yes": 2,
    "\n\nenabeld = true": 3,
    "version = 2": 1,
    '[[grant]]\ncapability = "read"\n\n[[grant]]\ncapability = "all"': 5,
  };
  for (const [text, line] of Object.entries(lines)) assert.throws(() => parsePolicy(text), { line }, text);
});

Deno.test("edits keep the person's comments, with either kind of line end", () => {
  for (const end of ["\n", "\r\n"]) {
    let text = [
      "# mine",
      "enabled = true # for now",
      "[[grant]]",
      'capability = "model"',
      "# next",
      "[[grant]]",
      'capability = "browser"',
    ].join(end);
    text = withSetting(withSetting(text, "enabled", false), "ask_before_input", true);
    text = withTable(withoutRules(text, "grant", ({ capability }) => capability === "model"), "revoke", {
      capability: "read",
      app: 'a"\n[[grant]]',
    });
    const { enabled, ask_before_input, grant, revoke } = parsePolicy(text);
    assert.deepEqual([enabled, ask_before_input, grant.length, grant[0].capability, revoke[0].app], [
      false,
      true,
      1,
      "browser",
      'a"\n[[grant]]',
    ]);
    for (const comment of ["# mine", "# for now", "# next"]) assert.ok(text.includes(comment));
  }
});

Deno.test("an inline grant, which an edit cannot remove, is never passed over in silence", () => {
  const text = 'grant = [{ capability = "shell", caller = "mcp" }]';
  assert.throws(() => withoutRules(text, "grant", ({ capability }) => capability === "shell"), {
    code: "INVALID_ARGS",
  });
  assert.equal(withoutRules(text, "grant", ({ capability }) => capability === "read"), text);
});

Deno.test("the caller is the first program up the chain that is not ours or a shell", () => {
  const process = (executable, ...args) => ({ executable, args: [executable, ...args] });
  const ours = [
    process("/x/deno", "run", "/x/cli.js"),
    process("/usr/bin/node", "/x/bin/agent-desktop"),
    process("/usr/bin/node", "/x/node_modules/agent-desktop/dist/launcher.cjs"),
    { executable: "/usr/bin/node", args: ["npm exec agent-desktop"] },
    process("/bin/bash"),
  ];
  assert.equal(
    programOf([...ours, process("/usr/bin/node", "/opt/agent/cli.js")], true),
    "/usr/bin/node /opt/agent/cli.js",
  );
  const named = (...line) => programOf([...ours, process(...line)], true);
  for (const flag of ["-c", "-Ic"]) assert.equal(named("/usr/bin/python3", flag, "secret"), "/usr/bin/python3");
  assert.equal(named("/usr/bin/node", "--eval=1", "secret"), "/usr/bin/node");
  assert.equal(named("/usr/bin/python3", "-u", "bot.py", "-c", "secret"), "/usr/bin/python3 bot.py");
  assert.equal(programOf([process("/opt/host"), process("/opt/other")], false), "/opt/host");
});
