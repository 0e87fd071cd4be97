import { z } from "zod";
import { success } from "../../core/envelope.ts";
import { defineDoor } from "../door_command.ts";

export const consoleCommand = defineDoor({
  name: "console",
  summary: "Serve the person's page: approvals, activity, pause, switches and an inspector",
  args: { port: z.int().min(0).max(65535).default(0).describe("On loopback; 0 takes a free one") },
  async open(context, { port }) {
    const [{ serveConsole }, { printoutOf }, { print }] = await Promise.all([
      import("./server.ts"),
      import("../invoke.ts"),
      import("../process.ts"),
    ]);
    const { finished, ...address } = serveConsole(context, port);
    print(printoutOf({ envelope: success("console", address) }, context.globals));
    await finished;
    return { stdout: "", exit: 0 };
  },
});
