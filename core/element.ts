/** From a ref or a selector to a live element. */
import type { Deadline } from "../platform/deadline.ts";
import { DesktopError, elementGone, hasCode, ignoring } from "../platform/errors.ts";
import type { UiNode } from "../platform/node.ts";
import type { WindowInfo } from "../platform/windows.ts";
import type { Scope } from "./args.ts";
import type { Call } from "./call.ts";
import { until } from "./conditions/until.ts";
import { description, type Entry, type Identity, identityOf } from "./refs/numbering.ts";
import { looksLikeRef, parseRef, type Ref } from "./refs/ref.ts";
import type { SavedSnapshot } from "./refs/saved.ts";
import { issueRef, namespaceOf, newSnapshot, Snapshot } from "./refs/snapshots.ts";
import { quote } from "./render.ts";
import { attend, type Fallback, layersOf, type Place, refresh, resolvePlace, windowById } from "./scope.ts";
import { parseSelector, select, type Selector } from "./tree/selector.ts";
import { observe, observeDisplayed, type View } from "./tree/view.ts";

const MAX_CANDIDATES = 10;

/** An element, just read. Its view lasts until the call ends. */
export interface Element {
  window: WindowInfo;
  node: UiNode;
  view: View;
  identity: Identity;
  /** What a person would call it. */
  label: string;
  /** The snapshot that its ref came from. */
  snapshot?: Snapshot;
}

export interface Match {
  view: View;
  node: UiNode;
}

export function elementOf({ view, node }: Match): Element {
  return { window: view.window, node, view, identity: identityOf(view, node), label: view.nameOf(node) };
}

function stale(message: string, details: Record<string, unknown>): DesktopError {
  return new DesktopError("STALE_REF", message, { suggestion: "agent-desktop read", details });
}

/** Reads the element afresh. Throws STALE_REF unless it is still what `identity` says. The caller disposes of the view. */
export async function reread(call: Call, window: WindowInfo, identity: Identity, deadline?: Deadline): Promise<Match> {
  const { handle, item } = identity;
  const options = item ? { root: item.handle, extent: "all" as const } : { root: handle, extent: "node" as const };
  const view = await observe(call, window, { ...options, deadline }).catch((error) => {
    throw hasCode(error, "WINDOW_NOT_FOUND") ? elementGone("its window has closed") : error;
  });
  const node = view.byKey(handle.key);
  const now = node && identityOf(view, node);
  if (node && description(now!) === description(identity)) return { view, node };
  using _view = view;
  view.requireComplete();
  if (!node) throw elementGone("it is no longer in its row");
  const reason = now!.name === identity.name && now!.role === identity.role ? "row_changed" : "renamed";
  const present = { ref: issueRef(call, view, node).ref, role: node.role, name: node.name };
  const row = reason === "row_changed" ? ` in the row ${quote(now!.item?.text ?? "")}` : "";
  throw stale(`The element has changed: it is now ${node.role} ${quote(node.name)}${row}, ${present.ref}`, {
    kind: "retained_object_stale",
    reason,
    retryable: false,
    present,
  });
}

function requireProcess(call: Call, pid: number, instance: string): void {
  if (call.platform.apps.processState(pid, instance) !== "exited") return;
  throw stale("The element's app has exited", { process_state: "exited" });
}

async function fromEntry(call: Call, entry: Entry, snapshot: Snapshot, deadline: Deadline): Promise<Element> {
  requireProcess(call, entry.window.pid, entry.window.processInstance);
  try {
    const window = entry.dead ? undefined : await refresh(call, entry.window, deadline);
    if (!window) throw elementGone(entry.dead ? "it was removed" : "its window has closed");
    const { view, node } = await reread(call, window, entry, deadline);
    return { window, node, view, identity: entry, label: entry.label, snapshot };
  } catch (error) {
    if (hasCode(error, "STALE_REF") && !error.options.details?.present) entry.dead = true;
    throw error;
  }
}

async function fromDisk(call: Call, { number }: Ref, saved: SavedSnapshot, deadline: Deadline): Promise<Element> {
  const owner = saved.windows.find(({ refs }) => number in refs);
  const absent = (): DesktopError => stale("The element is gone", { kind: "saved_ref_absent", retryable: false });
  if (!owner) throw absent();
  requireProcess(call, owner.pid, owner.instance);
  const window = await windowById(call, owner.id, deadline);
  if (window?.processInstance !== owner.instance) throw absent();
  const view = await observe(call, window, { extent: "all", deadline });
  const digest = owner.refs[number];
  const matches = view.nodes.filter((node) =>
    namespaceOf(call).saved.digest(window, identityOf(view, node)) === digest
  );
  if (matches.length === 1 && view.complete) return elementOf({ view, node: matches[0]! });
  using _view = view;
  view.requireComplete();
  if (digest !== "" && matches.length === 0) throw absent();
  throw new DesktopError(
    "AMBIGUOUS_TARGET",
    "The daemon has restarted, and the element cannot be told from its twins",
    {
      suggestion: "agent-desktop read",
      details: { kind: "saved_ref_ambiguous", retryable: false },
    },
  );
}

function snapshotOf(call: Call, { snapshotId }: Ref): Snapshot | SavedSnapshot {
  const snapshot = namespaceOf(call).find(snapshotId);
  if (snapshot) return snapshot;
  throw new DesktopError("SNAPSHOT_NOT_FOUND", `No snapshot ${snapshotId} is kept for this session and desktop`, {
    suggestion: "agent-desktop read",
  });
}

/** The window that a ref points into, whether or not its element is still there. */
export function windowIdOfRef(call: Call, text: string): string | undefined {
  const ref = parseRef(text);
  const snapshot = snapshotOf(call, ref);
  if (snapshot instanceof Snapshot) return snapshot.entries.get(ref.number)?.window.id;
  return snapshot.windows.find(({ refs }) => ref.number in refs)?.id;
}

/** The caller disposes of the element's view. */
export async function resolveRef(call: Call, text: string, deadline = call.deadline): Promise<Element> {
  const ref = parseRef(text);
  const snapshot = snapshotOf(call, ref);
  if (!(snapshot instanceof Snapshot)) return await fromDisk(call, ref, snapshot, deadline);
  const entry = snapshot.entries.get(ref.number);
  if (!entry) throw stale(`Snapshot ${snapshot.id} has no e${ref.number}`, { kind: "number_not_in_snapshot" });
  if (snapshot.spent && call.origin.singleUseSnapshots && call.command.changes) {
    throw stale(`Snapshot ${snapshot.id} has been acted on; use the refs from that action's changes`, {
      kind: "snapshot_spent",
    });
  }
  return await fromEntry(call, entry, snapshot, deadline);
}

/** What a selector matches in a window and in its dialogs and popups. `complete` is false if any was read in part. */
export async function search(
  call: Call,
  { window, siblings }: Place,
  selector: Selector,
  deadline: Deadline,
  suffices?: (inView: View) => Promise<boolean>,
): Promise<{ matches: Match[]; views: View[]; complete: boolean } & Disposable> {
  const windows = [window, ...layersOf(window, siblings).filter(({ accessible }) => accessible)];
  const reads = await Promise.allSettled(windows.map(async (each) => {
    const read = observeDisplayed(call, each, deadline, suffices);
    return each === window ? await read : await read.catch(ignoring("WINDOW_NOT_FOUND", "STALE_REF"));
  }));
  const views = reads.flatMap((read) => read.status === "fulfilled" && read.value ? [read.value] : []);
  const dispose = (): void => views.forEach((view) => view[Symbol.dispose]());
  try {
    for (const read of reads) if (read.status === "rejected") throw read.reason;
    if (selector.steps.length > 1) await Promise.all(views.map((view) => view.fillValues()));
    // Some toolkits show a popup's items both under their opener and in the popup's own window.
    const all = views.flatMap((view) => select(view, selector).map((node) => ({ view, node })));
    const matches = [...new Map(all.reverse().map((match) => [match.node.handle.key, match])).values()].reverse();
    return { matches, views, complete: views.every((view) => view.complete), [Symbol.dispose]: dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}

function ambiguous(call: Call, { source }: Selector, matches: readonly Match[]): DesktopError {
  const snapshots = new Map<View, Snapshot>();
  const candidates = matches.slice(0, MAX_CANDIDATES).map(({ view, node }) => {
    if (!snapshots.has(view)) snapshots.set(view, newSnapshot(call, view.window));
    const snapshot = snapshots.get(view)!;
    const ref = snapshot.ref(snapshot.add(view, [node]).get(node)!);
    return { ref_id: ref, role: node.role, name: view.nameOf(node), row: identityOf(view, node).item?.text };
  });
  return new DesktopError("AMBIGUOUS_TARGET", `${matches.length} elements match ${JSON.stringify(source)}`, {
    suggestion: "Use one of the candidates' refs, or add ' >> nth=0'",
    details: { kind: "selector_ambiguous", candidates, total: matches.length, retryable: false },
  });
}

async function resolveSelector(call: Call, selector: Selector, scope: Scope, fallback: Fallback): Promise<Element> {
  let last: View | undefined;
  const element = await until(call, { deadline: call.deadline, once: call.args.timeout_ms === 0 }, async (watch) => {
    const place = await resolvePlace(call, scope, fallback);
    await watch(place.window);
    const found = await search(call, place, selector, call.deadline);
    const [match, ...others] = found.matches;
    if (match && others.length === 0 && found.complete) {
      call.own(found);
      return elementOf(match);
    }
    using _found = found;
    if (others.length > 0) throw ambiguous(call, selector, found.matches);
    if (!last) found.views.forEach((view) => view.requireComplete());
    last = found.views[0];
    return undefined;
  });
  if (element) return element;
  throw new DesktopError(
    "ELEMENT_NOT_FOUND",
    last?.advice?.message ?? `Nothing matches ${JSON.stringify(selector.source)}`,
    {
      suggestion: last?.advice?.suggestion ?? `agent-desktop read --all --window-id ${last?.window.id}`,
      details: { kind: "selector_unmatched" },
    },
  );
}

/** The element that a ref or a selector names. A selector waits for it. Its window becomes this agent's last. */
export async function resolveElement(call: Call, target: string, scope: Scope): Promise<Element> {
  const isRef = looksLikeRef(target);
  try {
    const element = isRef
      ? await resolveRef(call, target)
      : await resolveSelector(call, parseSelector(target), scope, call.command.changes ? "last" : "last-or-focused");
    call.own(element.view);
    if (call.command.capability !== "none") call.require(call.command.capability, element.window);
    call.trace(isRef ? "ref.resolve.ok" : "locator.resolve", { role: element.node.role, window_id: element.window.id });
    attend(call, element.window);
    return element;
  } catch (error) {
    call.trace("ref.resolve.error", { code: DesktopError.from(error).code });
    throw error;
  }
}
