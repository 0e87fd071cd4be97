/**
 * Runs every command with default settings. offline_test.ts starts this in an empty network namespace, where no packet
 * has a route and the kernel counts each try, whichever process makes it.
 */
import assert from "node:assert/strict";
import { CLI_COMMANDS } from "../../../cli/commands.ts";
import { grant } from "../../support/grants.ts";
import { Cli, startDesktop, until } from "../../support/mod.ts";

const USAGE_ERROR = 2;
const SERVERS = ["console", "docs serve", "mcp"];

function triesToConnect(): number {
  const [names, values] = Deno.readTextFileSync("/proc/net/snmp").split("\n").map((line) => line.split(" "));
  const [, overIpv6 = 0] = /Ip6OutNoRoutes\s+(\d+)/.exec(Deno.readTextFileSync("/proc/net/snmp6")) ?? [];
  return Number(values![names!.indexOf("OutNoRoutes")]) + Number(overIpv6);
}

using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
const url = `http://127.0.0.1:${listener.addr.port}/`;

/** In order. Those that are not named here need no arguments, and run first. */
// deno-fmt-ignore
const ARGUMENTS = `
  get button:Press | is button:Press | click button:Press | double-click button:Twin>>nth=0 | triple-click textfield:Name
  type textfield:Name a | set-value textfield:Name b | select-text textfield:Name | clear textfield:Name
  focus textfield:Name | select combobox:Fruit Cherry | toggle checkbox:Agree | check checkbox:Agree
  uncheck checkbox:Agree | expand combobox:Fruit | collapse combobox:Fruit | scroll scrollarea:Lines
  scroll-to button:Far | hover button:Press | drag --from button:Press --to button:Play | right-click button:Press
  press escape | wait 1 | verify url=${url} | batch [{"command":"read"}] | element-at --xy 9,9 | mouse-move --xy 9,9
  mouse-click --xy 9,9 | mouse-wheel --x 9 --y 9 | mouse-down --xy 9,9 | mouse-up --xy 9,9 | key-down shift
  key-up shift | move-window --x 0 --y 30 | resize-window --width 900 --height 700 | clipboard-set a
  dismiss-notification 1 --expected-app a | notification-action 1 a --expected-app a
  open-system-surface --surface system-tray | close-window
  launch galculator | close-app galculator | open nothing.txt | doctor --self-test
  browser open ${url} | browser goto ${url} | browser login ${url} | browser upload button:Press a
  run task --yes --endpoint ${url} --model a | approvals wait a | approvals approve a | approvals skip a
  policy check read | policy set preset default | policy grant model | policy revoke model
  skills get desktop | skills install --dir skills | completions bash
  desktop start other | desktop exec other -- true | desktop stop other | session end | pause | resume | daemon stop`
  .split(/[|\n]/).map((line) => line.trim().replace(">>", "\t>>\t")).filter(Boolean);

await using desktop = await startDesktop();
const app = await desktop.fixture("gtk3");
// The harness turns Deno's own update check off, which for a user only the product can do.
const { DENO_NO_UPDATE_CHECK: _, ...env } = desktop.cli.options.env;
await desktop.cli.ok("daemon", "stop");
const fresh = new Cli({ ...desktop.cli.options, env });
const cli = fresh.with({ flags: ["--session", (await fresh.ok("session", "start")).session_id] });
const bare = CLI_COMMANDS.map(({ name }) => name)
  .filter((name) => !SERVERS.includes(name) && !ARGUMENTS.some((line) => `${line} `.startsWith(`${name} `)));

for (const line of [...bare, ...ARGUMENTS]) {
  if (line === ARGUMENTS[0]) await cli.ok("focus-window", ...app.scope);
  const { exit, stdout } = await cli.raw(...line.split(" "));
  assert.notEqual(exit, USAGE_ERROR, `Give "${line}" its arguments in this file: ${stdout}`);
  assert.equal(triesToConnect(), 0, `${line} tried to use the network`);
}
app.has({ fruit: "Cherry" });

for (const name of SERVERS) {
  await using server = fresh.with({ keepStdin: true }).spawn(...name.split(" "));
  server.child.stdin!.write('{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n');
  await until(`${name} to answer`, () => server.stdout + server.stderr);
  assert.equal(triesToConnect(), 0, `${name} tried to use the network`);
}

// The count does see the product's connections, once one is granted and asked for.
grant(desktop, "browser");
await fresh.run("verify", `url=${url}`);
assert.ok(triesToConnect() > 0);
