import assert from "node:assert/strict";
import { AgentDesktop } from "../../../mod.ts";
import { EXECUTABLE, until } from "../../support/mod.ts";

/** For a call that must succeed however loaded the machine is. */
export const PATIENT = { timeout_ms: 60_000 };

/** The library, on a desktop from `startDesktop`. */
export function clientOf({ name, outside, dir }, options = {}) {
  return new AgentDesktop({ executable: EXECUTABLE, env: outside.options.env, cwd: dir, desktop: name, ...options });
}

/** The error of a call that must fail with one of these codes, and with this delivery. */
export async function failure(call, codes, delivery = "not_delivered") {
  const error = await call.then(
    (data) => assert.fail(`It succeeded: ${JSON.stringify(data).slice(0, 500)}`),
    (error) => error,
  );
  const said = `${error.code}, ${error.disposition?.delivery}: ${error.message}`;
  assert.ok([codes].flat().includes(error.code) && error.disposition.delivery === delivery, said);
  return error;
}

/** A number from /proc/PID/status. Sizes are in KiB. */
export function statusOf(pid, field) {
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(Deno.readTextFileSync(`/proc/${pid}/status`))[1]);
}

export function descriptorsOf(pid) {
  return [...Deno.readDirSync(`/proc/${pid}/fd`)].length;
}

/** Kills a process that the test started through the product, and waits until its descriptors are closed. */
export async function kill(pid) {
  Deno.kill(pid, "SIGKILL");
  await until(`process ${pid} to end`, () => {
    try {
      return statusOf(pid, "Threads") === 1 && descriptorsOf(pid) === 0;
    } catch {
      return true;
    }
  });
}
