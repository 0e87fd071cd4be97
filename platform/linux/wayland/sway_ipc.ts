import { Buffer } from "node:buffer";
import { endianness } from "node:os";
import type { Deadline } from "../../deadline.ts";

const MAGIC = "i3-ipc";
const HEADER_BYTES = MAGIC.length + 8;
const LITTLE_ENDIAN = endianness() === "LE";
const MESSAGE_TYPES = { RUN_COMMAND: 0, SUBSCRIBE: 2, GET_TREE: 4 } as const;

async function open(path: string, type: keyof typeof MESSAGE_TYPES, payload: string): Promise<Deno.UnixConn> {
  const connection = await Deno.connect({ transport: "unix", path });
  const message = Buffer.from(MAGIC.padEnd(HEADER_BYTES) + payload);
  const header = new DataView(message.buffer, message.byteOffset);
  header.setUint32(MAGIC.length, message.length - HEADER_BYTES, LITTLE_ENDIAN);
  header.setUint32(MAGIC.length + 4, MESSAGE_TYPES[type], LITTLE_ENDIAN);
  for (let sent = 0; sent < message.length;) sent += await connection.write(message.subarray(sent));
  return connection;
}

async function readExactly(connection: Deno.UnixConn, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(length);
  for (let filled = 0; filled < length;) {
    const count = await connection.read(bytes.subarray(filled));
    if (count === null) throw new Error("sway closed its IPC socket");
    filled += count;
  }
  return bytes;
}

async function readMessage(connection: Deno.UnixConn): Promise<Uint8Array> {
  const header = new DataView((await readExactly(connection, HEADER_BYTES)).buffer);
  return readExactly(connection, header.getUint32(MAGIC.length, LITTLE_ENDIAN));
}

export async function askSway<Reply>(
  path: string,
  type: "RUN_COMMAND" | "GET_TREE",
  payload: string,
  deadline: Deadline,
): Promise<Reply> {
  using connection = await open(path, type, payload);
  return JSON.parse(new TextDecoder().decode(await deadline.race(readMessage(connection), "asking sway")));
}

export async function subscribeToSway(path: string, listener: () => void, deadline: Deadline): Promise<Disposable> {
  const connection = await open(path, "SUBSCRIBE", JSON.stringify(["window", "workspace"]));
  await deadline.race(readMessage(connection), "asking sway").catch((error) => {
    connection.close();
    throw error;
  });
  const relay = async (): Promise<void> => {
    while (await readMessage(connection)) listener();
  };
  // It ends by throwing, when either side closes the socket.
  relay().catch(() => {});
  return connection;
}
