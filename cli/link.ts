import { daemonAddress, desktopName } from "../core/daemon/address.ts";
import type { DaemonLink } from "../core/daemon/client.ts";
import { connect } from "../core/daemon/connect.ts";
import { selfCommand } from "../platform/self.ts";

export const DAEMON_ARG = "__daemon";

/** The way from this executable to its daemon, or to another host's. */
export function daemonLink({ desktop, socket }: { desktop?: string; socket?: string }): DaemonLink {
  if (socket) return { address: socket, connect };
  const locale = { env: Deno.env.toObject(), uid: Deno.uid(), desktop };
  const name = desktopName(locale);
  return {
    address: daemonAddress(locale),
    connect,
    async spawn() {
      const { command, args } = selfCommand(name ? [DAEMON_ARG, name] : [DAEMON_ARG]);
      // Its own folder, so that the daemon never keeps the caller's from being removed or unmounted.
      const cwd = locale.env.SystemRoot ?? "/";
      const options = { args, cwd, stdin: "null", stdout: "piped", stderr: "null", detached: true } as const;
      const child = new Deno.Command(command, options).spawn();
      child.unref();
      const { success, code, stdout } = await child.output();
      return success ? undefined : new TextDecoder().decode(stdout).trim() || `it exited with status ${code}`;
    },
  };
}
