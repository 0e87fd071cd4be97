import { z } from "zod";
import { flag } from "../../core/args.ts";
import { defineDoor, type DoorCommand } from "../door_command.ts";

const mcp = defineDoor({
  name: "mcp",
  summary: "Serve the commands as MCP tools; global flags apply to every call",
  args: {
    tools: z.enum(["default", "all"]).default("default").describe("The everyday tools, or one for each command"),
    single_use_snapshots: flag("Refuse a ref once its snapshot has been acted on"),
    name: z.string().min(1).max(40).optional().describe("The agent's name in the highlight"),
    http: z.int().min(0).max(65535).optional().describe("Serve HTTP on this loopback port (0: a free one), not stdio"),
  },
  async open({ origin, ...context }, args) {
    const { AGENT_DESKTOP_MCP_TOKEN: _, ...env } = origin.env;
    const factory = (await import("./server.ts")).serverFactory({ ...context, origin: { ...origin, env } }, args);
    if (args.http === undefined) await (await import("./stdio.ts")).serveOverStdio(factory);
    else await (await import("./http.ts")).serveOverHttp(factory, args.http);
    return { stdout: "", exit: 0 };
  },
});

export const mcpCommands: DoorCommand[] = [mcp];
