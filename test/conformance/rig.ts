import type { Cli } from "../support/cli.ts";

/** A desktop with the fixture app starting or running on it. Disposing of it ends both. */
export interface Stage extends AsyncDisposable {
  /** Runs the product on that desktop, without `--headed`. */
  cli: Cli;
  /** What `--app` takes. */
  app: string;
  /** The fixture's state file, as this process reaches it. */
  statePath: string;
  /** Runs a check that must work in the background, and asserts that the person noticed nothing. */
  undisturbed?(check: () => Promise<void>, options: { opensWindow: boolean }): Promise<void>;
  /** The clipboard's text, read by something other than the product. */
  clipboardText?(): Promise<string>;
}

/** What a back end's suite supplies to be checked. */
export interface Rig<Check extends string = string> {
  name: string;
  start(): Promise<Stage>;
  /** Checks that cannot pass here, each with the reason. They show as skipped. */
  lacks?: Partial<Record<Check, string>>;
  /** Checks that need global flags here, such as `--headed`. They are not held to leaving the person undisturbed. */
  flags?: Partial<Record<Check, string[]>>;
}
