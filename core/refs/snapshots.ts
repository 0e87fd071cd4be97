import { randomInt } from "node:crypto";
import type { UiNode } from "../../platform/node.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import type { Engine, Service } from "../engine.ts";
import { RecentMap } from "../recent_map.ts";
import type { View, ViewOptions } from "../tree/view.ts";
import { description, type Entry, identityOf, Numbering } from "./numbering.ts";
import { formatRef } from "./ref.ts";
import { SavedRefs, type SavedSnapshot } from "./saved.ts";

const MAX_SNAPSHOTS = 128;
const KEPT_SNAPSHOTS = 96;
const MAX_NAMESPACES = 64;
const MAX_WINDOWS = 1024;
/** Saving waits this long, so that it never delays the reply. */
const SAVE_DELAY_MS = 20;

/** How a window looked, for `--if-unchanged`. */
export interface Imprint extends Pick<ViewOptions, "extent" | "root" | "items"> {
  fingerprint: string;
}

export class Snapshot {
  readonly entries: Map<number, Entry> = new Map();
  /** By window id. */
  private readonly imprints = new Map<string, Imprint>();
  private readonly twins = new Set<number>();
  /** What the reply does not need, and so is worked out when the snapshot is saved or first asked about. */
  private readonly putOff: (() => void)[] = [];
  /** Pairs of a number and that of its nearest numbered ancestor. Packed, as many large snapshots are kept. */
  private readonly descent: Uint32Array[] = [];
  /** It has been acted on. */
  spent = false;

  constructor(readonly id: string, readonly numbering: Numbering, private readonly onGrowth: () => void) {}

  /** Gives each node its number, in the order given. */
  add(view: View, nodes: readonly UiNode[]): Map<UiNode, number> {
    const numbers = new Map<UiNode, number>();
    const descent: number[] = [];
    for (const node of nodes) {
      const entry = this.numbering.hold(view.window, identityOf(view, node), view.nameOf(node));
      if (this.entries.has(entry.number)) this.numbering.release(entry);
      this.entries.set(entry.number, entry);
      numbers.set(node, entry.number);
      let above = view.parentOf(node);
      while (above && !numbers.has(above)) above = view.parentOf(above);
      if (above) descent.push(entry.number, numbers.get(above)!);
    }
    this.descent.push(Uint32Array.from(descent));
    if (!view.window.provider.durableKeys) {
      this.putOff.push(() => {
        for (const twin of twinsIn(view, nodes)) if (numbers.has(twin)) this.twins.add(numbers.get(twin)!);
      });
    }
    this.onGrowth();
    return numbers;
  }

  /** Notes how the view looks. Its values must be filled. */
  imprint(view: View): void {
    const { extent, root, items } = view.options;
    if (!view.complete) return;
    this.putOff.push(() => this.imprints.set(view.window.id, { extent, root, items, fingerprint: view.fingerprint() }));
    this.onGrowth();
  }

  imprintOf({ id }: WindowInfo): Imprint | undefined {
    this.catchUp();
    return this.imprints.get(id);
  }

  /** Numbers whose description another element shared. */
  twinNumbers(): ReadonlySet<number> {
    this.catchUp();
    return this.twins;
  }

  /** Like `add`, for a view of part of the window: the refs that lay below its root give way to these. */
  replaceBelow(view: View, nodes: readonly UiNode[]): Map<UiNode, number> {
    const root = this.numbering.numberOf(view, view.root);
    const keys = new Set(view.nodes.slice(1).map(({ handle }) => handle.key));
    const family = this.familyOf(root);
    const below = [...this.entries.values()].filter(({ number, handle }) => keys.has(handle.key) || family.has(number));
    const numbers = this.add(view, nodes);
    const kept = new Set([root, ...numbers.values()]);
    for (const { number } of below) if (!kept.has(number)) this.drop(number);
    return numbers;
  }

  ref(number: number): string {
    return formatRef({ snapshotId: this.id, number });
  }

  release(): void {
    for (const number of [...this.entries.keys()]) this.drop(number);
  }

  private catchUp(): void {
    for (const work of this.putOff.splice(0)) work();
  }

  /** The number and those that were given out below it, each of which came after its ancestor. */
  private familyOf(root: number | undefined): Set<number | undefined> {
    const family = new Set([root]);
    for (const pairs of this.descent) {
      for (let at = 0; at < pairs.length; at += 2) if (family.has(pairs[at + 1])) family.add(pairs[at]);
    }
    return family;
  }

  private drop(number: number): void {
    this.numbering.release(this.entries.get(number)!);
    this.entries.delete(number);
  }
}

/** The nodes of these roles whose description another has too. */
function twinsIn(view: View, wanted: readonly UiNode[]): UiNode[] {
  const roles = new Set(wanted.map(({ role }) => role));
  const candidates = view.nodes.filter(({ role }) => roles.has(role));
  const alike = Map.groupBy(candidates, (node) => description(identityOf(view, node)));
  return [...alike.values()].filter((group) => group.length > 1).flat();
}

/** The snapshots of one session. */
export class Namespace {
  /** Least recently used first. One that is only on disk has no value. */
  private readonly snapshots: Map<string, Snapshot | undefined>;
  private readonly numberings = new RecentMap<string, Numbering>(MAX_WINDOWS);
  private readonly unsaved = new Set<Snapshot>();
  private saveTimer?: ReturnType<typeof setTimeout>;
  latest?: Snapshot;

  constructor(private readonly name: string, readonly saved: SavedRefs) {
    this.snapshots = new Map(saved.list(name).map((id) => [id, undefined]));
  }

  /** A window that has no numbers yet shares `family`'s, so that one snapshot can hold a window and its new dialog. */
  numberingOf({ id, processInstance }: WindowInfo, family?: Numbering): Numbering {
    return this.numberings.obtain(`${id} ${processInstance}`, () => family ?? new Numbering());
  }

  create(numbering: Numbering): Snapshot {
    let id: string;
    do id = `s${randomInt(36 ** 4, 36 ** 5).toString(36)}`; while (this.snapshots.has(id));
    const snapshot: Snapshot = new Snapshot(id, numbering, () => this.saveSoon(snapshot));
    this.snapshots.set(id, this.latest = snapshot);
    this.saveSoon(snapshot);
    if (this.snapshots.size > MAX_SNAPSHOTS) this.prune();
    return snapshot;
  }

  find(id: string): Snapshot | SavedSnapshot | undefined {
    const snapshot = this.snapshots.get(id);
    if (this.snapshots.delete(id)) this.snapshots.set(id, snapshot);
    return snapshot ?? this.saved.read(this.name, id);
  }

  save(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    try {
      for (const snapshot of this.unsaved) this.saved.write(this.name, snapshot.id, this.savedForm(snapshot));
    } catch {
      // The refs work all the same while this daemon lives; after it they are SNAPSHOT_NOT_FOUND, which is safe.
    }
    this.unsaved.clear();
  }

  close(): void {
    this.save();
    for (const snapshot of this.snapshots.values()) snapshot?.release();
    this.snapshots.clear();
  }

  private saveSoon(snapshot: Snapshot): void {
    this.unsaved.add(snapshot);
    this.saveTimer ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  private savedForm(snapshot: Snapshot): SavedSnapshot {
    const twins = snapshot.twinNumbers();
    const windows = new Map<string, SavedSnapshot["windows"][number]>();
    for (const entry of snapshot.entries.values()) {
      const { id, pid, processInstance: instance } = entry.window;
      if (!windows.has(id)) windows.set(id, { id, pid, instance, refs: {} });
      entry.digest ??= this.saved.digest(entry.window, entry);
      windows.get(id)!.refs[entry.number] = twins.has(entry.number) ? "" : entry.digest;
    }
    return { version: 1, windows: [...windows.values()] };
  }

  private prune(): void {
    for (const [id, snapshot] of this.snapshots) {
      if (this.snapshots.size <= KEPT_SNAPSHOTS) return;
      if (snapshot) this.unsaved.delete(snapshot);
      snapshot?.release();
      this.snapshots.delete(id);
      this.saved.remove(this.name, id);
    }
  }
}

export class Snapshots implements Service {
  private readonly saved: SavedRefs;
  private readonly open = new Set<Namespace>();
  private readonly namespaces = new RecentMap<string, Namespace>(MAX_NAMESPACES, (namespace) => {
    namespace.close();
    this.open.delete(namespace);
  });

  constructor(private readonly engine: Engine) {
    this.saved = new SavedRefs(engine.stateRoot);
  }

  of(session: string | undefined): Namespace {
    const name = this.nameOf(session);
    const namespace = this.namespaces.obtain(name, () => new Namespace(name, this.saved));
    this.open.add(namespace);
    return namespace;
  }

  forget(session: string): void {
    this.of(session).close();
    this.saved.removeAll(this.nameOf(session));
  }

  close(): void {
    for (const namespace of this.open) namespace.close();
  }

  /** Window ids mean nothing on another desktop, so each has namespaces of its own. */
  private nameOf(session: string | undefined): string {
    return `${this.engine.desktopName ?? ""}@${session ?? ""}`;
  }
}

export function namespaceOf(call: Call): Namespace {
  return call.engine.service(Snapshots).of(call.globals.session);
}

/** A new, empty snapshot for refs into this window. */
export function newSnapshot(call: Call, window: WindowInfo): Snapshot {
  call.engine.stateRoot.open();
  const namespace = namespaceOf(call);
  const snapshot = namespace.create(namespace.numberingOf(window));
  call.trace("snapshot.saved", { snapshot_id: snapshot.id, window_id: window.id });
  return snapshot;
}

/** A ref for one node, in a snapshot of its own. */
export function issueRef(call: Call, view: View, node: UiNode): { ref: string; snapshotId: string } {
  const snapshot = newSnapshot(call, view.window);
  return { ref: snapshot.ref(snapshot.add(view, [node]).get(node)!), snapshotId: snapshot.id };
}
