/** `--wait-for` and `--wait-for-gone`. */
import { Deadline } from "../../platform/deadline.ts";
import { DesktopError, hasCode, invalidArgs } from "../../platform/errors.ts";
import type { UiNode } from "../../platform/node.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { ActionResult } from "../actions/result.ts";
import type { Call } from "../call.ts";
import { DEFAULT_TREE, snapshotData, type TreeArgs } from "../commands/observe/snapshot.ts";
import { layersOf, refresh } from "../scope.ts";
import { observeSurface } from "../surfaces.ts";
import { mentions, normalize, parseRole } from "../tree/query.ts";
import { observe, type View } from "../tree/view.ts";
import { until } from "./until.ts";

const DEFAULT_WAIT_MS = 30_000;

interface Wait {
  selector: string;
  gone: boolean;
  timeoutMs: number;
  matches(node: UiNode): boolean;
}

function parseWait({ globals, command, args }: Call): Wait | undefined {
  const selector = globals.wait_for ?? globals.wait_for_gone;
  if (selector === undefined) {
    if (globals.wait_timeout !== undefined) throw invalidArgs("--wait-timeout needs --wait-for or --wait-for-gone");
    return undefined;
  }
  if (!command.waits) {
    throw invalidArgs(`${command.name} does not take --wait-for`, { suggestion: "agent-desktop wait --help" });
  }
  if (args.root !== undefined) throw invalidArgs("--root cannot be used with --wait-for");
  const [word = "", ...rest] = selector.split(":");
  const text = normalize(rest.join(":"));
  if (!word.trim() && !text) throw invalidArgs("The selector to wait for is empty; write role:text");
  const role = word.trim() ? parseRole(word) : undefined;
  return {
    selector,
    gone: globals.wait_for === undefined,
    timeoutMs: globals.wait_timeout ?? DEFAULT_WAIT_MS,
    matches: (node) => !node.states.has("hidden") && (!role || node.role === role) && (!text || mentions(node, text)),
  };
}

/** Reads what the wait is about. An empty list means that it has closed. */
type Source = (deadline: Deadline) => Promise<(() => Promise<View>)[]>;

function afterAction(call: Call, acted: WindowInfo | undefined): Source {
  return async (deadline) => {
    const window = acted && await refresh(call, acted, deadline);
    if (!window) return [];
    const layers = layersOf(window, await call.platform.windows.list({ pids: [window.pid] }, deadline));
    return [window, ...layers.filter(({ accessible }) => accessible)]
      .map((each) => () => observe(call, each, { extent: "all", deadline }));
  };
}

async function waitFor(call: Call, wait: Wait, source: Source, tree: TreeArgs): Promise<object | undefined> {
  const deadline = Deadline.after(wait.timeoutMs || DEFAULT_WAIT_MS, call.caller.signal);
  const began = performance.now();
  const found = await until(call, { deadline, once: wait.timeoutMs === 0 }, async (watch) => {
    await watch(call.window);
    let doubt = false;
    try {
      for (const read of await source(deadline)) {
        using view = await read();
        if (!view.nodes.some(wait.matches)) await view.fillText();
        if (view.nodes.some(wait.matches)) return wait.gone ? undefined : await snapshotData(call, view, tree);
        doubt ||= !view.complete || view.advice !== undefined;
      }
    } catch (error) {
      if (!hasCode(error, "WINDOW_NOT_FOUND", "APP_NOT_FOUND", "ELEMENT_NOT_FOUND", "STALE_REF")) throw error;
      // A layer that closed in mid-read says nothing about the ones that were not reached.
      doubt = call.command.changes;
    }
    return wait.gone && !doubt ? { gone: true, target_absent: true } : undefined;
  });
  return found && { ...found, elapsed_ms: Math.round(performance.now() - began), matched_selector: wait.selector };
}

function expiry({ selector, timeoutMs, gone }: Wait, action?: ActionResult): DesktopError {
  return new DesktopError(
    "TIMEOUT",
    `${JSON.stringify(selector)} did not ${gone ? "go" : "appear"} in ${timeoutMs} ms`,
    {
      delivery: action?.disposition.delivery,
      suggestion: "agent-desktop read",
      details: { kind: "wait_timeout", selector, timeout_ms: timeoutMs, after_action: action },
    },
  );
}

/** The error stands, but what can be seen afterwards helps the agent judge whether the input landed. */
async function withObservation(call: Call, wait: Wait, error: DesktopError): Promise<DesktopError> {
  const { window } = call;
  const began = performance.now();
  let outcome = await waitFor(call, wait, afterAction(call, window), DEFAULT_TREE)
    .then((found) => found ? "expected_state_observed" : "timed_out", () => "observation_failed");
  if (!window) outcome = "identity_unavailable";
  else if (call.platform.apps.processState(window.pid, window.processInstance) === "exited") outcome = "process_exited";
  const observation = {
    kind: "selector",
    selector: wait.selector,
    expected: wait.gone ? "absent" : "present",
    surface: "window",
    process_identity: window && { pid: window.pid, instance: window.processInstance },
    elapsed_ms: Math.round(performance.now() - began),
    outcome,
  };
  return error.with({ details: { post_action_observation: observation } });
}

/** Runs the command, and then waits if it was asked to. */
export async function withPostWait(call: Call, run: () => Promise<unknown>): Promise<unknown> {
  const wait = parseWait(call);
  if (!wait) return await run();
  if (!call.command.changes) {
    const args = call.args as unknown as TreeArgs & Parameters<typeof observeSurface>[1];
    const source: Source = (deadline) => Promise.resolve([() => observeSurface(call, args, deadline)]);
    return await waitFor(call, wait, source, args) ?? Promise.reject(expiry(wait));
  }
  const action = await run().catch(async (error) => {
    const uncertain = error instanceof DesktopError && error.options.delivery === "delivery_uncertain";
    throw uncertain ? await withObservation(call, wait, error) : error;
  }) as ActionResult;
  const found = await waitFor(call, wait, afterAction(call, call.window), DEFAULT_TREE).catch((error) => {
    throw DesktopError.from(error).with({ delivery: action.disposition.delivery, details: { after_action: action } });
  });
  if (!found) throw expiry(wait, action);
  return { ...found, after_action: action };
}
