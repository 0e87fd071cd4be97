/** This process's surroundings and standard streams. On the fast path, so it imports only types. */
import type { Origin, Printout } from "../core/daemon/protocol.ts";

export function cliOrigin(): Origin {
  let cwd = "/";
  try {
    cwd = Deno.cwd();
  } catch {
    // The folder was deleted, which matters only to a relative path.
  }
  return { door: "cli", cwd, env: Deno.env.toObject(), byPerson: Deno.stdin.isTerminal() && Deno.stderr.isTerminal() };
}

function write(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = new TextEncoder().encode(text);
  try {
    for (let done = 0; done < bytes.length;) done += stream.writeSync(bytes.subarray(done));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

export function print({ stdout, stderr }: Printout): void {
  if (stderr) write(Deno.stderr, stderr);
  write(Deno.stdout, stdout);
}

export async function readStdin(maxBytes: number): Promise<string> {
  if (Deno.stdin.isTerminal()) throw new Error("--stdin needs a pipe or a file, not a terminal");
  const bytes = new Uint8Array(maxBytes + 1);
  let size = 0;
  for (let count; (count = await Deno.stdin.read(bytes.subarray(size))) !== null;) {
    if ((size += count) > maxBytes) throw new Error(`stdin is longer than ${maxBytes} bytes`);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes.subarray(0, size));
  } catch {
    throw new Error("stdin is not UTF-8");
  }
}
