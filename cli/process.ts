/** This process's surroundings and standard streams. It is on the fast path. */
import { isPersonsShell } from "../core/daemon/person.ts";
import type { Origin, Printout } from "../core/daemon/protocol.ts";
import { readAll } from "../core/daemon/stdin.ts";

export function cliOrigin(): Origin {
  let cwd = "/";
  try {
    cwd = Deno.cwd();
  } catch {
    // The folder was deleted, which matters only to a relative path.
  }
  const env = Deno.env.toObject();
  return { door: "cli", cwd, env, byPerson: isPersonsShell(Deno.stdin.isTerminal() && Deno.stderr.isTerminal(), env) };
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

export function readStdin(maxBytes: number): Promise<string> {
  return readAll({ isTerminal: Deno.stdin.isTerminal(), chunks: Deno.stdin.readable }, maxBytes);
}
