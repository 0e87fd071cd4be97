import { execFile } from "node:child_process";
import process from "node:process";
import type { DaemonLink } from "../../core/daemon/client.ts";
import { connect as connectWithDeno } from "../../core/daemon/connect.ts";
import { connectWithNode } from "../../core/daemon/node_channel.ts";
import type { Envelope } from "../../core/envelope.ts";
import { cliCommand } from "../../npm/runtime.ts";
import { DesktopError } from "../../platform/errors.ts";

export interface LinkOptions {
  env: Readonly<Record<string, string>>;
  executable?: string;
  desktop?: string;
  socket?: string;
}

const connect = process.versions.deno ? connectWithDeno : connectWithNode;

/** The executable knows which daemon belongs to its build and desktop, so it starts that one and gives its address. */
function startDaemon({ executable, desktop, env }: LinkOptions): Promise<string> {
  const args = ["daemon", "start", ...(desktop === undefined ? [] : [`--desktop=${desktop}`])];
  const cli = executable ? { command: executable, args, env: {} } : cliCommand(args);
  return new Promise((resolve, reject) => {
    execFile(cli.command, cli.args, { env: { ...env, ...cli.env }, windowsHide: true }, (error, stdout) => {
      if (!stdout.startsWith('{"version"')) {
        return reject(new DesktopError("INTERNAL", `Cannot run ${cli.command}: ${error?.message ?? "no envelope"}`));
      }
      const envelope: Envelope<{ socket: string }> = JSON.parse(stdout);
      if (envelope.ok) return resolve(envelope.data.socket);
      const { code, message, suggestion, details } = envelope.error;
      reject(new DesktopError(code, message, { suggestion, details }));
    });
  });
}

export function libraryLink(options: LinkOptions): DaemonLink {
  if (options.socket) return { address: options.socket, connect };
  let address: string | undefined;
  let starting: Promise<string> | undefined;
  return {
    address: "the address that `daemon start` gave",
    async connect() {
      const channel = address === undefined ? undefined : await connect(address);
      if (channel) return channel;
      address = await (starting ??= startDaemon(options).finally(() => starting = undefined));
      return connect(address);
    },
  };
}
