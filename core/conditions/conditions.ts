/** What `--expect`, `--unless` and `verify` take. */
import { createHash } from "node:crypto";
import type { Deadline } from "../../platform/deadline.ts";
import { hasCode, ignoring, invalidArgs } from "../../platform/errors.ts";
import type { UiNode } from "../../platform/node.ts";
import type { Call } from "../call.ts";
import { search } from "../element.ts";
import { Guards } from "../guards/guards.ts";
import { visibleWindows } from "../guards/visibility.ts";
import { appsNamed, isListed, type Place } from "../scope.ts";
import { mentions, normalize } from "../tree/query.ts";
import { matchesParts, parseSelector, select, type Selector } from "../tree/selector.ts";
import type { View } from "../tree/view.ts";
import type { Alarm } from "./until.ts";

/** Larger files are told apart by size and time alone. */
const MAX_HASHED_BYTES = 256 * 1024 * 1024;

export interface Observation {
  /** Undefined is doubt: the window could not be read in full. */
  holds: boolean | undefined;
  evidence?: Record<string, unknown>;
}

export interface Lookout {
  call: Call;
  deadline: Deadline;
  /** The window in question, or undefined once it has closed. */
  place(): Promise<Place | undefined>;
  watch?: Alarm["watch"];
}

export interface Condition {
  source: string;
  kind: string;

  /** With `before`, a file must differ from what it was then. */
  check(lookout: Lookout, before?: Observation): Promise<Observation>;
}

type Check = Condition["check"];

const EVERYTHING: Selector = { source: "*", steps: [{}] };

/** The first node in the window and its dialogs that `pick` finds. With `anyWillDo`, one in view ends the search. */
async function lookInWindow(
  { call, deadline, place, watch }: Lookout,
  selector: Selector,
  pick: (matches: { view: View; node: UiNode }[], views: View[]) => Promise<Record<string, unknown> | undefined>,
  { anyWillDo = false } = {},
): Promise<Observation> {
  const where = await place();
  if (!where) return { holds: false, evidence: { window_closed: true } };
  await watch?.(where.window);
  const suffices = async (view: View): Promise<boolean> =>
    anyWillDo && await pick(select(view, selector).map((node) => ({ view, node })), [view]) !== undefined;
  using found = await search(call, where, selector, deadline, suffices).catch(
    ignoring("WINDOW_NOT_FOUND", "STALE_REF"),
  );
  const evidence = found && await pick(found.matches, found.views);
  if (evidence) return { holds: true, evidence };
  return { holds: found?.views.every((view) => view.complete && !view.advice) ? false : undefined };
}

function appears(text: string): Check {
  const selector = parseSelector(text);
  return (lookout) =>
    lookInWindow(
      lookout,
      selector,
      ([match, ...others]) =>
        Promise.resolve(
          match && { role: match.node.role, name: match.view.nameOf(match.node), count: others.length + 1 },
        ),
    );
}

function gone(text: string): Check {
  const present = appears(text);
  return async (lookout) => {
    const { holds, evidence } = await present(lookout);
    return { holds: holds === undefined ? undefined : !holds, evidence };
  };
}

/** What the agent typed is no proof that the app took it, so editable fields do not count. A terminal's screen does. */
function hasText(text: string): Check {
  const wanted = normalize(text);
  const isField = ({ states }: UiNode): boolean => states.has("editable") && !states.has("terminal");
  return (lookout) =>
    lookInWindow(lookout, EVERYTHING, async (matches, views) => {
      const find = (): UiNode | undefined =>
        matches.find(({ view, node }) => mentions(node, wanted) && ![node, ...view.ancestorsOf(node)].some(isField))
          ?.node;
      if (!find()) await Promise.all(views.map((view) => view.fillValues()));
      const node = find();
      return node && { role: node.role, matched: text };
    }, { anyWillDo: true });
}

function pageUrl(text: string): Check {
  return (lookout) =>
    lookInWindow(lookout, { source: "webarea", steps: [{ role: "webarea" }] }, async ([page]) => {
      await page?.view.fill([page.node], ["url"]);
      return page?.node.url?.includes(text) ? { url: page.node.url } : undefined;
    }, { anyWillDo: true });
}

function windowTitled(text: string): Check {
  return async ({ call, deadline, watch }) => {
    await watch?.();
    const window = (await visibleWindows(call, undefined, deadline))
      .find((each) => isListed(each) && matchesParts(normalize(each.title), normalize(text).split("*"), false));
    return { holds: window !== undefined, evidence: window && { window_id: window.id, title: window.title } };
  };
}

function appRuns(name: string): Check {
  return async ({ call, deadline, watch }) => {
    await watch?.();
    const [app] = await appsNamed(call, name, deadline);
    return { holds: app !== undefined, evidence: app && { app: app.name, pid: app.pid } };
  };
}

async function hashOf(path: string, deadline: Deadline): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of (await Deno.open(path)).readable) {
    deadline.throwIfExpired("reading the file");
    hash.update(chunk);
  }
  return hash.digest("hex");
}

function fileWritten(given: string): Check {
  return async ({ call, deadline }, before) => {
    const path = call.path(given);
    try {
      const { size, mtime, isFile } = await Deno.stat(path);
      const modified = mtime?.toISOString();
      const old = before?.evidence;
      if (old && old.size === size && old.modified === modified) return { holds: false, evidence: old };
      // A short secret can be guessed from its hash. So without `shell`, only what a change has just written has one.
      const mayHash = before?.holds !== undefined || call.engine.service(Guards).allows(call, "shell");
      const sha256 = mayHash && isFile && size <= MAX_HASHED_BYTES ? await hashOf(path, deadline) : undefined;
      return { holds: true, evidence: { path, size, sha256, modified } };
    } catch (error) {
      if (hasCode(error, "TIMEOUT")) throw error;
      return { holds: error instanceof Deno.errors.NotFound ? false : undefined };
    }
  };
}

function urlAnswers(text: string): Check {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw invalidArgs("url= needs an http or https address without credentials");
  }
  return async ({ call, deadline }) => {
    call.require("browser");
    const abort = new AbortController();
    const stop = deadline.onExpiry(() => abort.abort());
    try {
      // A redirect usually leads to a sign-in page, which proves nothing about this address.
      const { status, ok, body } = await fetch(url, { signal: abort.signal, redirect: "manual" });
      let size = 0;
      for await (const chunk of body ?? []) size += chunk.length;
      return { holds: ok, evidence: { status, size } };
    } catch {
      return { holds: undefined };
    } finally {
      stop();
    }
  };
}

const KINDS = new Map<string, (text: string) => Check>([
  ["appears", appears],
  ["gone", gone],
  ["text", hasText],
  ["window", windowTitled],
  ["app", appRuns],
  ["file", fileWritten],
  ["url", urlAnswers],
  ["page-url", pageUrl],
]);

/** How often to look, if one of the conditions is about something that sends no events. */
export function pollingOf(conditions: readonly Condition[]): number | undefined {
  const kinds = conditions.map(({ kind }) => kind);
  return kinds.includes("url") ? 500 : kinds.includes("file") || kinds.includes("app") ? 50 : undefined;
}

export function parseCondition(source: string): Condition {
  const [, kind = "", text = ""] = /^\s*([a-z-]+)=(.*)$/s.exec(source) ?? [];
  const make = KINDS.get(kind);
  if (!make || text.trim() === "") {
    throw invalidArgs(`${JSON.stringify(source.slice(0, 100))} is not a condition`, {
      suggestion: `Write KIND=VALUE, where KIND is one of: ${[...KINDS.keys()].join(", ")}`,
    });
  }
  return { source, kind, check: make(text) };
}
