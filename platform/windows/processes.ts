/** What Windows knows about a process. Nothing here asks the process itself. */
import { win32 } from "node:path";
import type { ProcessLink } from "../platform.ts";
import { wideAt } from "./bindings/com.ts";
import * as win from "./bindings/constants.ts";
import { kernel32, ntdll, shell32, version } from "./bindings/libraries.ts";
import { addressOf, allocate, dword, memoryAt, readOut, readWide, wide } from "./bindings/memory.ts";
import { FILETIME, PROCESS_BASIC_INFORMATION, UNICODE_STRING } from "./bindings/structs.ts";
import { openProcess, owned } from "./security.ts";

export interface ProcessInfo {
  pid: number;
  /** Its creation time. */
  instance: string;
  executable: string;
  /** The executable's name without its extension. */
  name: string;
  /** A packaged app's application user model id. */
  modelId: string | undefined;
}

export const LONGEST_PATH = 32768;

function creationTime(process: bigint): bigint {
  const unused = FILETIME.create();
  return readOut((out) => kernel32().GetProcessTimes(process, out, unused, unused, unused));
}

export function programName(executable: string): string {
  return win32.parse(executable).name;
}

export function processInfo(pid: number): ProcessInfo {
  using process = openProcess(pid);
  if (!process) return { pid, instance: "0", executable: "", name: `process ${pid}`, modelId: undefined };
  const { QueryFullProcessImageNameW, GetApplicationUserModelId } = kernel32();
  const executable = readWide(1024, (out, size) => QueryFullProcessImageNameW(process.handle, 0, out, dword(size)));
  const modelId = readWide(win.MAX_PATH, (out, size) => GetApplicationUserModelId?.(process.handle, dword(size), out));
  const instance = creationTime(process.handle).toString(36);
  return { pid, instance, executable, name: programName(executable), modelId: modelId || undefined };
}

export function isRunning(pid: number, instance: string): boolean {
  using process = openProcess(pid, win.PROCESS_QUERY_LIMITED_INFORMATION | win.SYNCHRONIZE);
  if (!process) return false;
  return creationTime(process.handle).toString(36) === instance &&
    kernel32().WaitForSingleObject(process.handle, 0) !== 0;
}

const descriptions = new Map<string, string | undefined>();

/** The name that Task Manager shows: "Google Chrome" for chrome.exe. */
export function fileDescription(executable: string): string | undefined {
  if (!descriptions.has(executable)) descriptions.set(executable, readFileDescription(executable));
  return descriptions.get(executable);
}

function readFileDescription(executable: string): string | undefined {
  // A share that is out of reach would stall the daemon.
  if (executable.startsWith("\\\\")) return undefined;
  const block = allocate(version().GetFileVersionInfoSizeW(wide(executable), allocate(4)));
  if (block.length === 0 || !version().GetFileVersionInfoW(wide(executable), 0, block.length, block)) return undefined;
  const query = (path: string): bigint =>
    readOut((out) => version().VerQueryValueW(block, wide(path), out, allocate(4)));
  const translation = memoryAt(query("\\VarFileInfo\\Translation"), 4);
  const language = allocate(4).fill(translation.length > 0 ? translation : 0).swap16().toString("hex");
  const text = query(`\\StringFileInfo\\${language}\\FileDescription`);
  const inside = text >= addressOf(block) && text < addressOf(block) + BigInt(block.length);
  return inside && wideAt(text).trim() || undefined;
}

function argumentsOf(process: bigint): string[] {
  const info = allocate(UNICODE_STRING.size + LONGEST_PATH * 2);
  if (ntdll().NtQueryInformationProcess(process, win.ProcessCommandLineInformation, info, info.length, null) < 0) {
    return [];
  }
  const { Buffer, Length } = UNICODE_STRING.read(info);
  const line = wide(memoryAt(Buffer, Length).toString("utf16le"));
  const count = allocate(4);
  using list = owned(shell32().CommandLineToArgvW(line, count), kernel32().LocalFree);
  return list ? Array.from(new BigUint64Array(memoryAt(list.handle, count.readInt32LE() * 8).buffer), wideAt) : [];
}

export function processChain(pid: number): ProcessLink[] {
  const chain: ProcessLink[] = [];
  const query = ntdll().NtQueryInformationProcess;
  for (let childStarted: bigint | undefined; !chain.some((link) => link.pid === pid);) {
    using process = openProcess(pid);
    if (!process) break;
    // Windows keeps a dead parent's pid, which a younger process may have by now.
    const started = creationTime(process.handle);
    if (childStarted !== undefined && started > childStarted) break;
    chain.push({ pid, executable: processInfo(pid).executable, args: argumentsOf(process.handle) });
    const basics = PROCESS_BASIC_INFORMATION.query((out) =>
      query(process.handle, win.ProcessBasicInformation, out, out.length, null) >= 0
    );
    [pid, childStarted] = [Number(basics?.InheritedFromUniqueProcessId ?? 0), started];
  }
  return chain;
}
