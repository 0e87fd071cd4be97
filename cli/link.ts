import { BUILD, daemonAddress, desktopName, runtimeFolderPath, stateRootPath } from "../core/daemon/address.ts";
import type { DaemonLink } from "../core/daemon/client.ts";
import { PrivateFolder } from "../core/private_folder.ts";
import { selfCommand } from "../platform/self.ts";
import { connect, RIGHTS_ENV } from "./line.ts";

export const DAEMON_ARG = "__daemon";

/** The variable that tells a starting daemon which build its starter is. */
const WANTED_BUILD = "AGENT_DESKTOP_WANTED_BUILD";

/** Throws if a daemon could never use its folders. */
export function checkFolders(): void {
  const env = Deno.env.toObject();
  new PrivateFolder(stateRootPath(env)).validate();
  new PrivateFolder(runtimeFolderPath({ env, uid: Deno.uid() })).validate();
}

/** A server that outlives an upgrade starts the new build, and would wait in vain at the old one's address. */
export function checkSameBuild(): void {
  if ((Deno.env.get(WANTED_BUILD) ?? BUILD) === BUILD) return;
  throw new Error("agent-desktop has been upgraded since this process began. Restart it");
}

/** The way from this executable to its daemon, or to another host's. */
export function daemonLink({ desktop, socket }: { desktop?: string; socket?: string }): DaemonLink {
  if (socket) return { address: socket, connect };
  const locale = { env: { ...Deno.env.toObject(), ...RIGHTS_ENV }, uid: Deno.uid(), desktop };
  const name = desktopName(locale);
  return {
    address: daemonAddress(locale),
    connect,
    async spawn() {
      const { command, args } = selfCommand(name ? [DAEMON_ARG, name] : [DAEMON_ARG]);
      // Its own folder, so that the daemon never keeps the caller's from being removed or unmounted.
      const cwd = locale.env.SystemRoot ?? "/";
      const env = { ...RIGHTS_ENV, [WANTED_BUILD]: BUILD };
      const options = { args, cwd, env, stdin: "null", stdout: "piped", stderr: "null", detached: true } as const;
      const child = new Deno.Command(command, options).spawn();
      child.unref();
      const { success, code, stdout } = await child.output();
      return success ? undefined : new TextDecoder().decode(stdout).trim() || `it exited with status ${code}`;
    },
  };
}
