import { createInterface } from "node:readline";
import process from "node:process";
import { print } from "../process.ts";

/** Progress goes to stderr, so that stdout holds the result alone. */
export function say(line: string): void {
  print({ stdout: "", stderr: `${line}\n`, exit: 0 });
}

/** Anything but a yes is a no, the end of input included. Ctrl-C stays a signal, since the terminal is left as it is. */
export async function askPerson(question: string, signal: AbortSignal): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false, signal });
  const answer = await new Promise<string>((resolve) =>
    lines.once("close", () => resolve("")).question(`${question} [y/N] `, resolve)
  );
  lines.close();
  signal.throwIfAborted();
  return /^y(es)?$/i.test(answer.trim());
}
