/** What each door adds to a call, and what an idle server costs. */
import { join } from "node:path";
import { connect } from "../../core/daemon/connect.ts";
import { exchange } from "../../core/daemon/exchange.ts";
import { connectStdio } from "../e2e/doors/clients.ts";
import { EXECUTABLE, REPOSITORY, startDesktop } from "../support/mod.ts";
import { type Bench, figure, median } from "./bench.ts";
import { cpuPercent } from "./meters.ts";

const CALLS = 400;
const IDLE_MS = 5000;

const NODE_SCRIPT = `
const { AgentDesktop } = await import(process.argv[1]);
const desktop = new AgentDesktop({ executable: process.argv[2] });
for (let call = 0; call < ${CALLS}; call++) {
  const began = performance.now();
  await desktop.listDisplays();
  console.log(performance.now() - began);
}`;

export default async function (bench: Bench): Promise<void> {
  await using desktop = await startDesktop();
  const { pid, socket } = await desktop.cli.ok("daemon", "status");
  const client = bench.client(desktop);
  desktop.env = { ...desktop.outside.options.env, AGENT_DESKTOP_DESKTOP: desktop.name };
  const printed = async (...command: string[]): Promise<number> =>
    median((await desktop.output(...command)).split("\n").map(Number));
  const lib = join(REPOSITORY, "dist", "lib");
  const source = join(import.meta.dirname!, "door.c");
  await desktop.output(
    "cc",
    "-O2",
    "-o",
    "door",
    source,
    "-I",
    lib,
    "-L",
    lib,
    `-Wl,-rpath,${lib}`,
    "-lagent_desktop_ffi",
  );
  await using mcp = await connectStdio("2.x, stateless", desktop.cli);

  const message = {
    origin: { door: "library", cwd: "/", env: desktop.env },
    request: { command: "list-displays" },
  } as const;
  const bareCall = async (): Promise<unknown> => exchange((await connect(socket))!, message);
  await bench.time(bareCall, CALLS);
  const bare = await bench.time(bareCall, CALLS);
  const doors = Object.entries({
    "TypeScript, on Deno": await bench.time(() => client.call("list-displays"), CALLS),
    "TypeScript, on Node": await printed(
      "node",
      "--input-type=module",
      "-e",
      NODE_SCRIPT,
      join(lib, "..", "mod.js"),
      EXECUTABLE,
    ),
    "C": await printed("./door", String(CALLS)),
    "MCP, with the official client's own time": await bench.time(() => mcp.call("list_displays", {}), CALLS),
  });
  bench.table("`list-displays` through each door (ms)", ["Door", "A call", "Beyond the bare socket"], [
    ["The bare socket", bare, ""],
    ...doors.map(([door, ms]) => [door, ms, ms - bare]),
  ]);
  const most = Math.max(...doors.map(([, ms]) => ms - bare));
  bench.target("Each door adds under 2 ms", `${figure(most)} ms`, most < 2);

  const { app } = await desktop.fixture("gtk3");
  await mcp.call("read", { app });
  const idle = await cpuPercent([pid, mcp.pid], IDLE_MS);
  bench.target("An idle MCP server and daemon use under 1% of a core", `${figure(idle)}%`, idle < 1);
}
