/** Which processes belong to a private desktop, and how they end. */
import { Deadline } from "../../deadline.ts";
import { ifPresent, namesIn } from "../../files.ts";
import { environmentOf, liveProcesses, type ProcessInfo, readProcess, signalProcess } from "../process.ts";

/** Holds the desktop's runtime folder. Programs inherit it, which is how they are found again. */
export const MEMBER_VARIABLE = "AGENT_DESKTOP_DESKTOP_DIR";

/** Time for an app to save its state and quit, before it is killed. */
const GRACE_MS = 2000;

const SPARED = "spared-";

const keyOf = ({ pid, instance }: ProcessInfo): string => `${pid}-${instance}`;

export function membersFolder(runtimeFolder: string): string {
  return `${runtimeFolder}/members`;
}

function note(folder: string, prefix: string, pid: number): void {
  const process = readProcess(pid);
  if (process) ifPresent(() => Deno.writeTextFileSync(`${membersFolder(folder)}/${prefix}${keyOf(process)}`, ""));
}

/** Notes a process that was started with `env`, since some programs clear or overwrite their environment. */
export function ownProcess(pid: number, env: Readonly<Record<string, string>>): void {
  const folder = env[MEMBER_VARIABLE];
  if (folder) note(folder, "", pid);
}

/** Keeps this process alive through the desktop's end. */
export function spareSelf(folder: string): void {
  note(folder, SPARED, Deno.pid);
}

/** Marked and known processes, with their descendants and the sessions that they lead. Never another desktop's. */
function findMembers(folder: string, known: Set<string>): ProcessInfo[] {
  const members = new Map<number, ProcessInfo>();
  const unmarked: ProcessInfo[] = [];
  for (const process of liveProcesses()) {
    const mark = environmentOf(process.pid).find((entry) => entry.startsWith(`${MEMBER_VARIABLE}=`));
    if (mark === `${MEMBER_VARIABLE}=${folder}` || known.has(keyOf(process))) members.set(process.pid, process);
    else if (!mark) unmarked.push(process);
  }
  for (let size = 0; size !== members.size;) {
    size = members.size;
    for (const process of unmarked) {
      if (members.has(process.parent) || members.has(process.session)) members.set(process.pid, process);
    }
  }
  return [...members.values()];
}

/** Ends every process of the desktop but those with a pid in `spared`, politely at first. */
export async function endMembers(folder: string, spared: readonly number[], deadline: Deadline): Promise<void> {
  const grace = Deadline.after(Math.min(GRACE_MS, deadline.remainingMs / 2));
  const known = new Set(namesIn(membersFolder(folder)));
  const signalled = new Set<string>();
  while (true) {
    const members = findMembers(folder, known)
      .filter((member) => !spared.includes(member.pid) && !known.has(SPARED + keyOf(member)));
    if (members.length === 0) return;
    for (const member of members) {
      const key = keyOf(member);
      known.add(key);
      try {
        if (grace.expired || member.state === "stopped") signalProcess(member, "SIGKILL");
        else if (!signalled.has(key)) signalProcess(member, "SIGTERM");
        signalled.add(key);
      } catch (error) {
        // What sudo started is not ours to signal.
        if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
        known.add(SPARED + key);
      }
    }
    deadline.throwIfExpired("ending the desktop's processes");
    await deadline.sleep(25);
  }
}
