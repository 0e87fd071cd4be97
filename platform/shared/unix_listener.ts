import { Buffer } from "node:buffer";

const DARWIN = Deno.build.os === "darwin";
/** getsockopt's level and name: SOL_LOCAL and LOCAL_PEERPID, or SOL_SOCKET and SO_PEERCRED. Both begin with the pid. */
const [PEER_LEVEL, PEER_OPTION] = DARWIN ? [0, 2] : [1, 17];
/** Where `sun_path` starts in `sockaddr_un`, on both systems. */
const PATH_OFFSET = 2;
const MAX_DESCRIPTORS = 4096;

interface Client {
  channel: Pick<Deno.Conn, "read" | "write" | "close">;
  pid: number | undefined;
}

/** A Unix socket whose clients come with the pid that the kernel recorded for them. */
export function listenUnix(path: string): { accept(): Promise<Client | undefined>; close(): void } {
  const { symbols: libc } = Deno.dlopen(DARWIN ? "/usr/lib/libSystem.B.dylib" : "libc.so.6", {
    getsockname: { parameters: ["i32", "buffer", "buffer"], result: "i32" },
    getsockopt: { parameters: ["i32", "i32", "i32", "buffer", "buffer"], result: "i32" },
  });
  const expected = Buffer.from(path + "\0");
  const known = new Set<number>();

  // Deno does not show a connection's descriptor. Ours all bear the socket's name, so the one not yet known is the new one.
  function claimNewDescriptor(): number | undefined {
    const [address, length] = [new Uint8Array(128), new Uint32Array(1)];
    for (let descriptor = 0; descriptor < MAX_DESCRIPTORS; descriptor++) {
      length[0] = address.length;
      if (known.has(descriptor) || libc.getsockname(descriptor, address.fill(0), length) !== 0) continue;
      if (!expected.equals(address.subarray(PATH_OFFSET, PATH_OFFSET + expected.length))) continue;
      known.add(descriptor);
      return descriptor;
    }
    return undefined;
  }

  function peerPid(descriptor: number): number | undefined {
    const credentials = new Int32Array(DARWIN ? 1 : 3);
    const length = new Uint32Array([credentials.byteLength]);
    return libc.getsockopt(descriptor, PEER_LEVEL, PEER_OPTION, credentials, length) === 0 ? credentials[0] : undefined;
  }

  const listener = Deno.listen({ transport: "unix", path });
  claimNewDescriptor();
  let closed = false;
  return {
    async accept(): Promise<Client | undefined> {
      const connection = await listener.accept().catch((error) => closed ? undefined : Promise.reject(error));
      if (!connection) return undefined;
      const descriptor = claimNewDescriptor();
      let reading: Promise<unknown> = Promise.resolve();
      const channel: Client["channel"] = {
        read(buffer) {
          const count = connection.read(buffer);
          reading = count.catch(() => {});
          return count;
        },
        write: (bytes) => connection.write(bytes),
        close() {
          connection.close();
          // A read in flight keeps the descriptor open until it has been cancelled.
          reading.then(() => known.delete(descriptor!));
        },
      };
      return { channel, pid: descriptor === undefined ? undefined : peerPid(descriptor) };
    },
    close(): void {
      if (!closed) listener.close();
      closed = true;
    },
  };
}
