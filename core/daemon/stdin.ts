import { decode } from "../decode.ts";

export interface StandardInput {
  isTerminal: boolean;
  chunks: AsyncIterable<Uint8Array>;
}

/** The whole of a client's standard input, for `--stdin`. It is on the fast path, on any runtime. */
export async function readAll({ isTerminal, chunks }: StandardInput, maxBytes: number): Promise<string> {
  if (isTerminal) throw new Error("--stdin needs a pipe or a file, not a terminal");
  const bytes = new Uint8Array(maxBytes);
  let size = 0;
  for await (const chunk of chunks) {
    if (size + chunk.length > maxBytes) throw new Error(`stdin is longer than ${maxBytes} bytes`);
    bytes.set(chunk, size);
    size += chunk.length;
  }
  try {
    return decode(bytes.subarray(0, size));
  } catch {
    throw new Error("stdin is not UTF-8; in PowerShell, set $OutputEncoding = [Text.Encoding]::UTF8");
  }
}
