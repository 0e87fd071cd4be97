#!/usr/bin/env node
/**
 * The npm package's command, for Node and Bun. On Linux a running daemon is asked directly, so that no second process
 * starts. Everything else is handed to the real program, on the packaged Deno.
 */
import process from "node:process";
import { isatty } from "node:tty";
import { daemonAddress, desktopFlag } from "../core/daemon/address.ts";
import { lostDaemonError } from "../core/daemon/client.ts";
import { exchange } from "../core/daemon/exchange.ts";
import { connectWithNode } from "../core/daemon/node_channel.ts";
import { isPersonsShell } from "../core/daemon/person.ts";
import type { Origin, Printout } from "../core/daemon/protocol.ts";
import { readAll } from "../core/daemon/stdin.ts";
import { failure } from "../core/envelope.ts";
import { DesktopError } from "../platform/errors.ts";
import { cliCommand } from "./runtime.ts";

const FORWARDED_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

function readStdin(maxBytes: number): Promise<string> {
  return readAll({ isTerminal: isatty(0), chunks: process.stdin }, maxBytes);
}

function printoutOfError(command: string, error: DesktopError): Printout {
  return { stdout: `${JSON.stringify(failure(command, error))}\n`, exit: 1 };
}

function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    return "/";
  }
}

/** Undefined when nothing was done, and the command line is the real program's to run. */
async function askDaemon(argv: readonly string[]): Promise<Printout | undefined> {
  // Only the real program can tell who serves a named pipe, or whose rights a daemon has.
  if (process.platform !== "linux") return undefined;
  const env = { ...process.env } as Record<string, string>;
  const uid = process.getuid?.() ?? null;
  const address = daemonAddress({ env, uid, desktop: desktopFlag(argv) });
  const channel = await connectWithNode(address);
  if (!channel) return undefined;
  const origin: Origin = {
    door: "cli",
    cwd: currentFolder(),
    env,
    byPerson: isPersonsShell(isatty(0) && isatty(2), env),
  };
  const reply = await exchange(channel, { origin, argv }, { readStdin });
  if ("lost" in reply) return printoutOfError(reply.lost.sending ?? "unknown", lostDaemonError(reply));
  return "stdout" in reply ? reply : undefined;
}

function print({ stdout, stderr, exit }: Printout): void {
  // A reader that has seen enough, such as head, closes the pipe.
  process.stdout.on("error", () => {});
  if (stderr) process.stderr.write(stderr);
  process.stdout.write(stdout, () => process.exit(exit));
}

async function handOver(argv: readonly string[]): Promise<void> {
  const { spawn } = await import("node:child_process");
  const { command, args, env } = cliCommand(argv);
  const child = spawn(command, args, { stdio: "inherit", env: { ...process.env, ...env } });
  for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.kill(signal));
  const [code, signal] = await new Promise<[number | null, NodeJS.Signals | null]>((resolve, reject) =>
    child.on("exit", (...ending) => resolve(ending)).on("error", reject)
  );
  process.exitCode = code ?? 1;
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
}

async function main(argv: readonly string[]): Promise<void> {
  const printout = await askDaemon(argv);
  if (printout) return print(printout);
  await handOver(argv).catch((error: Error) =>
    print(printoutOfError(
      "unknown",
      new DesktopError("PLATFORM_NOT_SUPPORTED", "The Deno that this package runs on did not start", {
        suggestion: "Install agent-desktop again, without leaving out optional dependencies",
        platformDetail: error.message,
      }),
    ))
  );
}

main(process.argv.slice(2));
