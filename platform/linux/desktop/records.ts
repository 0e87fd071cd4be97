/** Each desktop's folder under the state root: its record while it runs, its log and its home. */
import type { Deadline } from "../../deadline.ts";
import { DESKTOP_NAME, type DesktopRecord } from "../../desktops.ts";
import { invalidArgs } from "../../errors.ts";
import { lockFile, namesIn, readJson, replaceFile } from "../../files.ts";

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
    return namesIn(`${stateRoot}/desktops`).filter((name) => DESKTOP_NAME.test(name)).sort()
      .map((name) => new DesktopFolder(stateRoot, name));
  }

  /** The record, whether or not its supervisor still lives. */
  read(): DesktopRecord | undefined {
    const { format, ...record } = readJson<DesktopRecord & { format: number }>(this.recordPath) ?? {};
    return format === FORMAT ? record as DesktopRecord : undefined;
  }

  write(record: DesktopRecord): void {
    replaceFile(this.recordPath, JSON.stringify({ format: FORMAT, ...record }), { makeFolder: false });
  }

  /** Runs `work` while no other process starts, stops or purges this desktop. */
  async exclusively<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    Deno.mkdirSync(`${this.stateRoot}/desktops`, { recursive: true, mode: 0o700 });
    using _lock = await lockFile(`${this.path}.lock`, "exclusive", deadline);
    return await work();
  }
}
