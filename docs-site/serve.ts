import { invalidArgs } from "../platform/errors.ts";
import { createDocsApp } from "./app.ts";

const LOOPBACK = "127.0.0.1";

export function serveDocs(port: number): { url: string; port: number; finished: Promise<void> } {
  try {
    let bound = port;
    const server = Deno.serve(
      { hostname: LOOPBACK, port, onListen: (address) => bound = address.port },
      createDocsApp().fetch,
    );
    return { url: `http://${LOOPBACK}:${bound}/`, port: bound, finished: server.finished };
  } catch (error) {
    if (!(error instanceof Deno.errors.AddrInUse || error instanceof Deno.errors.PermissionDenied)) throw error;
    throw invalidArgs(`Cannot listen on port ${port}`, {
      suggestion: "Leave out --port to take a free one",
      platformDetail: error.message,
      details: { kind: "port_unavailable", port },
    });
  }
}
