import assert from "node:assert/strict";
import type { Cli, Json } from "../support/cli.ts";
import { StateFile } from "../support/state.ts";
import type { Stage } from "./rig.ts";

/** The fixture as one check sees it. Checks share the app, so each judges by a difference that it makes itself. */
export class Subject extends StateFile {
  readonly scope: string[];

  constructor(readonly stage: Stage, readonly cli: Cli, windowId: string) {
    super(stage.statePath);
    this.scope = ["--window-id", windowId];
  }

  /** The `data` of a command aimed at the fixture's window. */
  call(...args: (string | number)[]): Promise<Json> {
    return this.cli.ok(...args, ...this.scope);
  }

  async ref(role: string, name: string, nth = 0): Promise<string> {
    const { match } = await this.call("find", "--role", role, "--name", name, "--exact", "--nth", nth);
    assert.ok(match?.ref_id, `There is no ${role} "${name}" with a ref`);
    return match.ref_id;
  }

  async window(): Promise<Json> {
    const windows = await this.cli.ok("list-windows", "--app", this.stage.app);
    return windows.find(({ id }: Json) => id === this.scope[1]);
  }

  async padBounds(): Promise<{ x: number; y: number; width: number; height: number }> {
    const { match } = await this.call("find", "--name", "Pad", "--exact", "--first");
    assert.ok(match, "There is no Pad");
    return match.bounds ?? (await this.cli.ok("get", match.ref_id, "--property", "bounds")).value;
  }

  /** Runs the command, and waits for the pad to record an event of this kind. */
  async padSees(kind: string, ...args: (string | number)[]): Promise<void> {
    const count = ({ pad }: Json): number => pad.filter((event: Json) => event.kind === kind).length;
    const before = count(this.state);
    await this.cli.ok(...args);
    await this.until((state) => count(state) > before);
  }
}

export type Checks = Record<string, (subject: Subject) => Promise<void>>;

export function nodesOf(tree: Json): Json[] {
  return [tree, ...(tree.children ?? []).flatMap(nodesOf)];
}

/** The ref on the line of a `read` or `changes` text that shows this control. */
export function refIn({ text, snapshot_id }: Json, role: string, name: string): string {
  const number = new RegExp(`\\[(\\d+)\\] ${role} "${name}"`).exec(text)?.[1];
  assert.ok(number, `No ${role} "${name}" in:\n${text}`);
  return `@${snapshot_id}:e${number}`;
}
