import { library } from "./library.ts";

const PROC_PIDTBSDINFO = 3;
const PROC_PIDT_SHORTBSDINFO = 13;
const PROC_PIDPATHINFO_MAXSIZE = 4096;
const [SSTOP, SZOMB] = [4, 5];
const [CTL_KERN, KERN_PROCARGS2] = [1, 49];

/** Sizes and offsets in <sys/proc_info.h>. The short form can be read for any user's process. */
const proc_bsdinfo = { size: 136, pbi_start_tvsec: 120, pbi_start_tvusec: 128 };
const proc_bsdshortinfo = { size: 64, pbsi_ppid: 4, pbsi_status: 12 };

export const libSystem = library("/usr/lib/libSystem.B.dylib", {
  proc_pidinfo: { parameters: ["i32", "i32", "u64", "buffer", "i32"], result: "i32" },
  proc_pidpath: { parameters: ["i32", "buffer", "u32"], result: "i32" },
  sysctl: { parameters: ["buffer", "u32", "buffer", "buffer", "buffer", "u64"], result: "i32" },
  responsibility_get_pid_responsible_for_pid: { parameters: ["i32"], result: "i32", optional: true },
});

function pidInfo(pid: number, flavor: number, size: number): DataView | undefined {
  const bytes = new Uint8Array(size);
  return libSystem().proc_pidinfo(pid, flavor, 0n, bytes, size) === size ? new DataView(bytes.buffer) : undefined;
}

/** Undefined once the process has ended. */
export function processStatus(pid: number): { parent: number; stopped: boolean } | undefined {
  const info = pidInfo(pid, PROC_PIDT_SHORTBSDINFO, proc_bsdshortinfo.size);
  const status = info?.getUint32(proc_bsdshortinfo.pbsi_status, true);
  if (!info || status === SZOMB) return undefined;
  return {
    parent: info.getUint32(proc_bsdshortinfo.pbsi_ppid, true),
    stopped: status === SSTOP,
  };
}

/** The start time, which tells a process from a later one with its pid. Another user's reads as 0. */
export function processInstance(pid: number): string {
  const info = pidInfo(pid, PROC_PIDTBSDINFO, proc_bsdinfo.size);
  if (!info) return "0";
  const seconds = info.getBigUint64(proc_bsdinfo.pbi_start_tvsec, true);
  return String(seconds * 1_000_000n + info.getBigUint64(proc_bsdinfo.pbi_start_tvusec, true));
}

export function executablePath(pid: number): string {
  const path = new Uint8Array(PROC_PIDPATHINFO_MAXSIZE);
  return new TextDecoder().decode(path.subarray(0, Math.max(0, libSystem().proc_pidpath(pid, path, path.length))));
}

/** Empty for another user's process. */
export function processArguments(pid: number): string[] {
  const [name, size] = [Int32Array.of(CTL_KERN, KERN_PROCARGS2, pid), new BigUint64Array(1)];
  if (libSystem().sysctl(name, name.length, null, size, null, 0n) !== 0) return [];
  const bytes = new Uint8Array(Number(size[0]));
  if (libSystem().sysctl(name, name.length, bytes, size, null, 0n) !== 0) return [];
  // The count, the executable's path, padding, the arguments and then the environment.
  const strings = new TextDecoder().decode(bytes.subarray(4, Number(size[0]))).replace(/^[^\0]*\0+/, "");
  return strings.split("\0", new DataView(bytes.buffer).getInt32(0, true));
}

/** The program whose privacy grants apply to this process: the terminal or editor that it was started from. */
export function responsibleProgram(): string {
  const responsible = libSystem().responsibility_get_pid_responsible_for_pid?.(Deno.pid) ?? -1;
  return executablePath(responsible > 0 ? responsible : Deno.pid);
}
