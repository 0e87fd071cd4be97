import { type Browser, openBrowser } from "./browser.ts";
import type { Cli } from "./cli.ts";
import { type Fixture, type FixtureOptions, startFixture, type Toolkit } from "./fixture.ts";
import { Person } from "./person.ts";
import type { Program } from "./program.ts";
import { Sandbox } from "./sandbox.ts";

export interface DesktopOptions {
  name?: string;
  /** Treats it as a person's desktop, where the real pointer and keyboard need a flag. */
  attended?: boolean;
  /** More arguments for `desktop start`. */
  args?: string[];
  env?: Record<string, string>;
}

/** A sandbox with a private desktop. Its `cli` passes `--desktop`, and its `env` puts programs on that display. */
export class Desktop extends Sandbox {
  name = "test";
  /** The product without `--desktop`, and so without a display. */
  readonly outside: Cli = this.cli;

  async start({ name = this.name, attended, args = [] }: DesktopOptions): Promise<void> {
    this.name = name;
    this.defer(() => this.outside.raw("desktop", "stop", this.name));
    const { env } = await this.outside.ok("desktop", "start", this.name, ...(attended ? ["--attended"] : []), ...args);
    this.env = { ...this.env, ...env };
    this.cli = this.outside.with({ flags: ["--desktop", this.name] });
    this.defer(() => this.cli.raw("daemon", "stop"));
  }

  /** Starts a fixture app, and waits until its controls can be found. */
  fixture(toolkit: Toolkit, options?: FixtureOptions): Promise<Fixture> {
    return startFixture(this, toolkit, options);
  }

  /** Opens a page in a browser with a fresh profile. It does not wait for the page. */
  browser(browser: Browser, url: string, args?: string[]): Program {
    return openBrowser(this, browser, url, { args });
  }

  /** Opens the person's window and gives it the focus. Start the other apps first. */
  person(): Promise<Person> {
    return Person.arrive(this);
  }

  xdotool(...args: (string | number)[]): Promise<string> {
    return this.output("xdotool", ...args);
  }
}

export async function startDesktop(options: DesktopOptions = {}): Promise<Desktop> {
  await using failure = new AsyncDisposableStack();
  const desktop = failure.use(new Desktop(options.env));
  await desktop.start(options);
  failure.move();
  return desktop;
}
