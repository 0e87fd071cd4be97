import type { Channel } from "./protocol.ts";

/** Connects from Deno, without loading node:net where it can. Undefined if nobody listens. */
export async function connect(path: string): Promise<Channel | undefined> {
  if (Deno.build.os === "windows") return (await import("./node_channel.ts")).connectWithNode(path);
  try {
    // The caller's environment is about to be sent, so the listener must be this same user.
    if (Deno.lstatSync(path).uid !== Deno.uid()) return undefined;
    return await Deno.connect({ transport: "unix", path });
  } catch {
    return undefined;
  }
}
