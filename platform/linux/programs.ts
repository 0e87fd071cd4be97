/** Finding and starting other programs. */
import { join, resolve } from "node:path";
import { ownProcess } from "./desktop/members.ts";

export type Environment = Readonly<Record<string, string>>;

function isExecutable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && ((mode ?? 0) & 0o111) !== 0;
  } catch {
    return false;
  }
}

/** The file that a shell with this environment and working directory would run. */
export function findProgram(command: string, env: Environment, cwd = "/"): string | undefined {
  const folders = command.includes("/") ? [cwd] : (env.PATH ?? "/usr/local/bin:/usr/bin:/bin").split(":");
  return folders.filter(Boolean).map((folder) => resolve(cwd, folder, command)).find(isExecutable);
}

/** The XDG data folders, most important first. */
export function dataFolders(env: Environment): string[] {
  const own = env.XDG_DATA_HOME || join(env.HOME ?? "/", ".local/share");
  return [own, ...(env.XDG_DATA_DIRS || "/usr/local/share:/usr/share").split(":").filter(Boolean)];
}

/** Starts a program in a session of its own, so that it outlives this process but not its private desktop. */
export function startProgram(
  path: string,
  args: readonly string[],
  options: { env: Environment; cwd: string; output?: "piped" },
): Deno.ChildProcess {
  const { env, cwd, output = "null" } = options;
  const child = new Deno.Command(path, {
    args: [...args],
    env: { ...env, PWD: cwd },
    clearEnv: true,
    cwd,
    detached: true,
    stdin: "null",
    stdout: output,
    stderr: output,
  }).spawn();
  ownProcess(child.pid, env);
  return child;
}
