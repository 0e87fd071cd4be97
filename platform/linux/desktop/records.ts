/** Each desktop's folder under the state root: its record while it runs, its log and its home. */
import type { Deadline } from "../../deadline.ts";
import { DESKTOP_NAME, type DesktopRecord } from "../../desktops.ts";
import { invalidArgs } from "../../errors.ts";

const FORMAT = 1;

export class DesktopFolder {
  readonly path: string;
  readonly recordPath: string;
  readonly logPath: string;
  readonly homePath: string;

  constructor(readonly stateRoot: string, readonly name: string) {
    if (!DESKTOP_NAME.test(name)) {
      throw invalidArgs(`${JSON.stringify(name)} is not a desktop name: use up to 64 letters, digits, "_" and "-"`);
    }
    this.path = `${stateRoot}/desktops/${name}`;
    this.recordPath = `${this.path}/desktop.json`;
    this.logPath = `${this.path}/desktop.log`;
    this.homePath = `${this.path}/home`;
  }

  static all(stateRoot: string): DesktopFolder[] {
    try {
      const names = [...Deno.readDirSync(`${stateRoot}/desktops`)].map(({ name }) => name).sort();
      return names.filter((name) => DESKTOP_NAME.test(name)).map((name) => new DesktopFolder(stateRoot, name));
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return [];
      throw error;
    }
  }

  /** The record, whether or not its supervisor still lives. */
  read(): DesktopRecord | undefined {
    try {
      const { format, ...record } = JSON.parse(Deno.readTextFileSync(this.recordPath));
      return format === FORMAT ? record : undefined;
    } catch (error) {
      if (error instanceof Deno.errors.NotFound || error instanceof SyntaxError) return undefined;
      throw error;
    }
  }

  write(record: DesktopRecord): void {
    const draft = `${this.recordPath}.new`;
    Deno.writeTextFileSync(draft, JSON.stringify({ format: FORMAT, ...record }), { mode: 0o600 });
    Deno.renameSync(draft, this.recordPath);
  }

  /** Runs `work` while no other process starts, stops or purges this desktop. */
  async exclusively<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    Deno.mkdirSync(`${this.stateRoot}/desktops`, { recursive: true, mode: 0o700 });
    using lock = Deno.openSync(`${this.path}.lock`, { create: true, write: true, mode: 0o600 });
    await deadline.race(lock.lock(true), `waiting for another call on the desktop "${this.name}"`);
    return await work();
  }
}

export function removeIfPresent(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}
