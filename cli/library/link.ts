import { execFile } from "node:child_process";
import process from "node:process";
import type { DaemonLink } from "../../core/daemon/client.ts";
import { connect as connectWithDeno } from "../../core/daemon/connect.ts";
import { connectWithNode } from "../../core/daemon/node_channel.ts";
import { type Envelope, errorOf } from "../../core/envelope.ts";
import { cliCommand } from "../../npm/runtime.ts";
import { DesktopError } from "../../platform/errors.ts";

export interface LinkOptions {
  env: Readonly<Record<string, string>>;
  executable?: string;
  desktop?: string;
  socket?: string;
}

interface Daemon {
  socket: string;
  pid: number;
}

const connect = process.versions.deno ? connectWithDeno : connectWithNode;

/** The executable knows which daemon belongs to its build and desktop, so it starts that one and gives its address. */
function startDaemon({ executable, desktop, env }: LinkOptions): Promise<Daemon> {
  const args = ["daemon", "start", ...(desktop === undefined ? [] : [`--desktop=${desktop}`])];
  const cli = executable ? { command: executable, args, env: {} } : cliCommand(args);
  return new Promise((resolve, reject) => {
    execFile(cli.command, cli.args, { env: { ...env, ...cli.env }, windowsHide: true }, (error, stdout) => {
      if (!stdout.startsWith('{"version"')) {
        return reject(new DesktopError("INTERNAL", `Cannot run ${cli.command}: ${error?.message ?? "no envelope"}`));
      }
      const envelope: Envelope<Daemon> = JSON.parse(stdout);
      if (envelope.ok) return resolve(envelope.data);
      reject(errorOf(envelope.error));
    });
  });
}

/** Once a daemon has gone, any user may take its pipe's name on Windows, and node:net cannot tell who has. */
function isRunning({ pid }: Daemon): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function libraryLink(options: LinkOptions): DaemonLink {
  if (options.socket) return { address: options.socket, connect };
  let daemon: Daemon | undefined;
  let starting: Promise<Daemon> | undefined;
  return {
    address: "the address that `daemon start` gave",
    async connect() {
      const channel = daemon && (process.platform !== "win32" || isRunning(daemon)) && await connect(daemon.socket);
      if (channel) return channel;
      daemon = await (starting ??= startDaemon(options).finally(() => starting = undefined));
      return connect(daemon.socket);
    },
  };
}
