/** The back end and a running fixture, for checks that run inside Windows. */
import { join } from "node:path";
import { Deadline } from "../../../platform/deadline.ts";
import { flatten } from "../../../platform/node.ts";
import { createPlatform } from "../../../platform/windows/mod.ts";
import { StateFile } from "../../support/state.ts";
import { PATIENCE_MS, until } from "../../support/wait.ts";

export const WORK = Deno.env.get("WINDOWS_WORK");
export const FIXTURE = join(WORK, "fixture.exe");

export const soon = () => Deadline.after(PATIENCE_MS);

/** Calls that a check gives up on, on purpose, finish after it. */
export function check(name, fn) {
  Deno.test({ name, fn, sanitizeOps: false, sanitizeResources: false });
}

export function launchRequest(app, more = {}) {
  return { app, args: [], baseEnv: Deno.env.toObject(), env: {}, cwd: WORK, activate: true, newWindow: false, ...more };
}

export function openPlatform() {
  const records = new Set();
  const platform = createPlatform({
    stateRoot: WORK,
    privateDesktop: false,
    stayAwake: () => ({ [Symbol.dispose]() {} }),
    undoOnDeath: (record) => Promise.resolve({ [Symbol.dispose]: (records.add(record), () => records.delete(record)) }),
  });
  return { ...platform, records, [Symbol.asyncDispose]: platform.close };
}

export async function startFixture(platform) {
  const app = new StateFile(join(WORK, `${crypto.randomUUID()}.json`));
  const plan = await platform.apps.planLaunch(launchRequest(FIXTURE, { args: [app.statePath] }), soon());
  const { pid, exited } = await plan.start(soon());
  await app.until(({ ready }) => ready);
  const window = await until("the window", async () => (await platform.windows.list({ pids: [pid] }, soon()))[0]);
  return Object.assign(app, {
    window,
    exited,
    async [Symbol.asyncDispose]() {
      const { pid, processInstance } = window;
      await (await platform.apps.planClose({ pid, processInstance, name: "fixture" }, true, soon())).deliver(soon());
      await until("the fixture to end", () => platform.apps.processState(pid, processInstance) === "exited");
    },
  });
}

export function read(window, extent = "all", more = {}, deadline = soon()) {
  return window.provider.read(window, { extent, maxNodes: 10_000, ...more }, deadline);
}

export function named(root, name, role) {
  return flatten(root).find((node) => node.name === name && (role ? node.role === role : node.role !== "statictext"));
}

export async function act(window, node, intent, deadline = soon()) {
  await (await window.provider.plan(window, node, intent, soon())).deliver(deadline);
}
