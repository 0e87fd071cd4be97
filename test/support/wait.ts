import { setTimeout as sleep } from "node:timers/promises";

/** Long enough for a loaded machine. Only a failing test waits it out. */
export const PATIENCE_MS = 60_000;

/** Runs `check` until it stops throwing. When time runs out, its last error is the failure. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = PATIENCE_MS): Promise<T> {
  const endsAt = performance.now() + timeoutMs;
  for (let pause = 10;; pause = Math.min(pause * 1.5, 250)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > endsAt) throw error;
    }
    await sleep(pause);
  }
}

/** The first truthy value that `probe` gives. */
export function until<T>(what: string, probe: () => T | Promise<T>, timeoutMs?: number): Promise<NonNullable<T>> {
  return eventually(async () => {
    const value = await probe();
    if (!value) throw new Error(`Gave up waiting for ${what}`);
    return value;
  }, timeoutMs);
}
