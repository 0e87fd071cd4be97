import { invalidArgs } from "../platform/errors.ts";

const LOOPBACK = "127.0.0.1";

export interface LoopbackServer {
  url: string;
  port: number;
  finished: Promise<void>;
}

/** Port 0 takes a free one. */
export function serveOnLoopback(
  port: number,
  handler: (request: Request) => Response | Promise<Response>,
): LoopbackServer {
  try {
    let bound = port;
    const { finished } = Deno.serve({ hostname: LOOPBACK, port, onListen: (address) => bound = address.port }, handler);
    return { url: `http://${LOOPBACK}:${bound}/`, port: bound, finished };
  } catch (error) {
    if (!(error instanceof Deno.errors.AddrInUse || error instanceof Deno.errors.PermissionDenied)) throw error;
    throw invalidArgs(`Cannot listen on port ${port}`, {
      suggestion: "Give another port, or 0 to take a free one",
      platformDetail: error.message,
      details: { kind: "port_unavailable", port },
    });
  }
}
