/** What each door adds to a call, and what an idle server costs. */
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { connect } from "../../core/daemon/connect.ts";
import { exchange } from "../../core/daemon/exchange.ts";
import { type Desktop, type Json, startDesktop } from "../support/mod.ts";
import { type Bench, figure, median, timed } from "./bench.ts";
import { type Door, openDoors } from "./every_door.ts";
import { cpuPercent } from "./meters.ts";

const TURNS = 20;
const CALLS_A_TURN = 25;
const IDLE_MS = 10_000;

/** The MCP server with no SDK at this end, so that the time is the server's own. */
async function plainMcp(desktop: Desktop): Promise<Door> {
  const { child } = desktop.own(desktop.cli.with({ keepStdin: true }).spawn("mcp"));
  const lines = createInterface({ input: child.stdout! })[Symbol.asyncIterator]();
  let id = 0;
  const ask = async (method: string, params: object): Promise<Json> => {
    child.stdin!.write(`${JSON.stringify({ jsonrpc: "2.0", id: id++, method, params })}\n`);
    return JSON.parse((await lines.next()).value).result;
  };
  await ask("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  return (command, args) =>
    timed(async () => {
      const { isError } = await ask("tools/call", { name: `desktop_${command.replaceAll("-", "_")}`, arguments: args });
      assert.equal(isError, false);
    });
}

export default async function (bench: Bench): Promise<void> {
  await using desktop = await startDesktop();
  const { pid, socket } = await desktop.cli.ok("daemon", "status");
  const { doors: { C, TypeScript, MCP }, mcpPid } = await openDoors(desktop);
  const client = bench.client(desktop);
  const origin = { door: "library", cwd: "/", env: desktop.outside.options.env } as const;
  const doors: Record<string, Door> = {
    "The bare socket": (command) =>
      timed(async () => exchange((await connect(socket))!, { origin, request: { command } })),
    C: C!,
    "TypeScript, on Deno": (command) => timed(() => client.call(command)),
    "TypeScript, on Node": TypeScript!,
    MCP: await plainMcp(desktop),
    "MCP, with the official client's own time": MCP!,
  };
  // In turns, so that all meet a daemon that is equally warm. In runs, so that none pays for another's cold caches.
  const times = Object.values(doors).map((): number[] => []);
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [index, door] of Object.values(doors).entries()) {
      for (let call = 0; call < CALLS_A_TURN; call++) times[index]!.push(await door("list-displays", {}));
    }
  }
  const medians = times.map(median);
  bench.table(
    "`list-displays` through each door (ms)",
    ["Door", "A call", "Beyond the bare socket"],
    Object.keys(doors).map((door, index) => [door, medians[index]!, index === 0 ? "" : medians[index]! - medians[0]!]),
  );
  const most = Math.max(...medians) - medians[0]!;
  bench.target("Each door adds under 2 ms", `${figure(most)} ms`, most < 2);

  await MCP!("read", { app: (await desktop.fixture("gtk3")).app });
  const idle = await cpuPercent([pid, mcpPid], IDLE_MS);
  bench.target("An idle MCP server and daemon use under 1% of a core", `${figure(idle)}%`, idle < 1);
}
