import type { Deadline } from "../deadline.ts";

const PAUSE_MS = 25;

/** Asks again until there is an answer. Undefined once time has run out. */
export async function poll<T>(
  deadline: Deadline,
  probe: () => T | undefined | Promise<T | undefined>,
): Promise<T | undefined> {
  for (;; await deadline.sleep(PAUSE_MS)) {
    const answer = await probe();
    if (answer !== undefined || deadline.expired) return answer;
  }
}
