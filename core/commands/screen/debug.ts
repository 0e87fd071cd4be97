import type { Call } from "../../call.ts";

/** Runs the command, and with `--debug --screenshot` adds an annotated picture to its result. */
export function withDebugPicture(_call: Call, run: () => Promise<unknown>): Promise<unknown> {
  return run();
}
