/** What /proc knows about a process. A process can end at any moment, so every read may give nothing. */

export interface ProcessInfo {
  pid: number;
  parent: number;
  session: number;
  state: "running" | "stopped" | "exited";
  /** Its start time in clock ticks, which tells it from a later process with the same pid. */
  instance: string;
  /** The kernel's name for it, cut to 15 bytes. */
  name: string;
}

function readProcFile(pid: number, file: string): string | undefined {
  try {
    return Deno.readTextFileSync(`/proc/${pid}/${file}`);
  } catch {
    return undefined;
  }
}

export function readProcess(pid: number): ProcessInfo | undefined {
  const stat = readProcFile(pid, "stat");
  if (!stat) return undefined;
  // The name may itself hold spaces and brackets. proc(5) numbers the field after it 3.
  const nameEnd = stat.lastIndexOf(")");
  const fields = stat.slice(nameEnd + 2).split(" ");
  const field = (position: number): string => fields[position - 3] ?? "";
  return {
    pid,
    parent: Number(field(4)),
    session: Number(field(6)),
    state: /[ZX]/.test(field(3)) ? "exited" : /[Tt]/.test(field(3)) ? "stopped" : "running",
    instance: field(22),
    name: stat.slice(stat.indexOf("(") + 1, nameEnd),
  };
}

export function processState(pid: number, instance: string): ProcessInfo["state"] {
  const process = readProcess(pid);
  return process?.instance === instance ? process.state : "exited";
}

export function liveProcesses(): ProcessInfo[] {
  return [...Deno.readDirSync("/proc")]
    .filter(({ name }) => /^\d+$/.test(name))
    .flatMap(({ name }) => readProcess(Number(name)) ?? [])
    .filter(({ state }) => state !== "exited");
}

export function commandLine(pid: number): string[] {
  return readProcFile(pid, "cmdline")?.split("\0").filter(Boolean) ?? [];
}

/** The `NAME=value` entries that it was started with. */
export function environmentOf(pid: number): string[] {
  return readProcFile(pid, "environ")?.split("\0").filter(Boolean) ?? [];
}

export function executableOf(pid: number): string | undefined {
  try {
    return Deno.readLinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, "");
  } catch {
    return undefined;
  }
}

/** Sends the signal, unless the process has ended or its pid now belongs to another. */
export function signalProcess({ pid, instance }: { pid: number; instance: string }, signal: Deno.Signal): void {
  if (processState(pid, instance) === "exited") return;
  try {
    Deno.kill(pid, signal);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}
