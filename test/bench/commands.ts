/** Every command through every door, on a small and a large input. BENCH_GROUPS=screen,pages runs only those. */
import { ALL_COMMANDS } from "../../core/commands/table.ts";
import { startDesktop } from "../support/mod.ts";
import { atTerminal } from "../support/terminal.ts";
import { type Bench, median } from "./bench.ts";
import { type Timing, Timings } from "./commands/timings.ts";
import { openDoors } from "./every_door.ts";

/** Each is a file in commands/ whose default export takes a `Stage`. */
const GROUPS = {
  elements: "Reading and acting",
  screen: "Pointer, keyboard, windows and clipboard",
  programs: "Apps, private desktops and notifications",
  pages: "Browser commands",
  housekeeping: "Sessions, guards and the daemon",
};

/** It waits for a person to allow it in their own browser. */
const UNTIMED = ["browser attach"];

export default async function (bench: Bench): Promise<void> {
  const chosen = Deno.env.get("BENCH_GROUPS")?.split(",");
  const all: Timing[] = [];
  for (const [group, title] of Object.entries(GROUPS).filter(([name]) => chosen?.includes(name) ?? true)) {
    await using desktop = await startDesktop();
    await atTerminal(desktop.cli, "policy", "grant", "browser");
    await atTerminal(desktop.cli, "policy", "grant", "shell", "--caller", "mcp");
    const client = bench.client(desktop);
    const timings = new Timings((await openDoors(desktop)).doors);
    try {
      await (await import(`./commands/${group}.ts`)).default({ desktop, timings, call: client.call.bind(client) });
    } finally {
      bench.table(`${title} (ms)`, timings.header, timings.rows);
    }
    all.push(...timings.all);
  }

  const everywhere = all.map(({ times }) => times).filter((times) => "C" in times);
  const doors = Object.keys(everywhere[0]!).slice(1);
  bench.table("Beyond the C library, median of all commands (ms)", doors, [
    doors.map((door) => median(everywhere.map((times) => times[door]! - times.C!))),
  ]);
  bench.note("TypeScript runs on Node. CLI and npm are whole processes, and MCP includes the official client.");
  if (chosen) return;
  const missing = ALL_COMMANDS.map(({ name }) => name)
    .filter((name) => !UNTIMED.includes(name) && !all.some(({ command }) => command === name));
  bench.target(`Every command but \`${UNTIMED}\` is timed`, missing.join(", ") || "all", missing.length === 0);
}
