import type { Server } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";

/** Serves until the client closes our input, or sends more than the transport will hold. */
export function serveOverStdio(factory: () => Server): Promise<void> {
  return new Promise((resolve) => {
    // `serveStdio` takes the transport's `onclose` for itself.
    class Transport extends StdioServerTransport {
      override async close(): Promise<void> {
        await super.close();
        resolve();
      }
    }
    // A parser's message quotes its input, which may hold typed text.
    const onerror = ({ name, message }: Error): void =>
      console.error(`agent-desktop mcp: ${/Syntax|Zod/.test(name) ? "a message could not be read" : message}`);
    serveStdio(factory, { transport: new Transport(), onerror });
  });
}
