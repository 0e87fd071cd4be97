import { lstatSync } from "node:fs";
import { connect } from "node:net";
import process from "node:process";
import type { Channel } from "./protocol.ts";

/** Connects through node:net, which reaches named pipes and runs on Node and Bun too. Undefined if nobody listens. */
export function connectWithNode(path: string): Promise<Channel | undefined> {
  // The caller's environment is about to be sent, so the listener must be this same user.
  if (process.platform !== "win32" && lstatSync(path, { throwIfNoEntry: false })?.uid !== process.getuid!()) {
    return Promise.resolve(undefined);
  }
  return new Promise((resolve) => {
    const socket = connect(path);
    const chunks = socket[Symbol.asyncIterator]();
    let unread: Uint8Array = new Uint8Array();
    socket.on("error", () => resolve(undefined));
    socket.once("connect", () =>
      resolve({
        async read(buffer) {
          if (unread.length === 0) {
            const { done, value } = await chunks.next();
            if (done) return null;
            unread = value;
          }
          const part = unread.subarray(0, buffer.length);
          buffer.set(part);
          unread = unread.subarray(part.length);
          return part.length;
        },
        write: (bytes) =>
          new Promise((done, fail) => void socket.write(bytes, (error) => error ? fail(error) : done(bytes.length))),
        close: () => void socket.destroy(),
      }));
  });
}
