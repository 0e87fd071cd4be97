import { countTokens } from "npm:gpt-tokenizer@4.1.2/encoding/o200k_base";

export function tokens(text: string): number {
  return countTokens(text);
}

/** The most memory that the process has held, in MB. */
export function peakMegabytes(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1]) * 1024 / 1e6;
}

function cpuMs(pid: number): number {
  const [user, system] = Deno.readTextFileSync(`/proc/${pid}/stat`).replace(/.*\) /s, "").split(" ").slice(11, 13);
  const MS_PER_TICK = 10;
  return (Number(user) + Number(system)) * MS_PER_TICK;
}

/** The share of one core, in percent, that these processes use together over this time. */
export async function cpuPercent(pids: readonly number[], ms: number): Promise<number> {
  const used = (): number => pids.reduce((sum, pid) => sum + cpuMs(pid), 0);
  const before = used();
  await new Promise((resolve) => setTimeout(resolve, ms));
  return (used() - before) / ms * 100;
}
