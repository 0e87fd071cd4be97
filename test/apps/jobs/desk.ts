/** Runs whole jobs in stock apps, as an agent would, on a private desktop or beside a person. */
import assert from "node:assert/strict";
import { dirname, resolve } from "node:path";
import { type Cli, type Desktop, eventually, type Json, startDesktop } from "../../support/mod.ts";
import { whileTyping } from "../../support/typing.ts";
import { PATIENCE_MS } from "../../support/wait.ts";

const WHOLE_SCREEN = { x: 0, y: 0, width: 1900, height: 1040 };
const CORNER = { x: 1400, y: 650, width: 500, height: 400 };

export interface Job {
  name: string;
  /** Why it needs `--borrow-focus` beside a person, who then rests their hands. All other jobs run while they type. */
  borrows?: string;
  /** Starts an app that is already running when the job begins. `run` is given the result. */
  before?(desk: Desk): Promise<AsyncDisposable>;
  /** The person's window fills the screen. */
  covered?: boolean;
  run(desk: Desk, running: Json): Promise<void>;
}

/** A folder of the job's own, and the product. */
export class Desk {
  readonly dir: string;
  readonly #cli: Cli;
  readonly #pids = new Set<number>();

  constructor(readonly desktop: Desktop, flags: string[]) {
    this.dir = Deno.makeTempDirSync({ dir: desktop.dir, prefix: "job" });
    this.#cli = desktop.cli.with({ cwd: this.dir, flags });
  }

  /** A command that must succeed, with a time limit that only a failing test reaches. */
  async do(command: string, ...args: (string | number)[]): Promise<Json> {
    const limit = command === "launch" || command === "wait" ? "--timeout" : "--timeout-ms";
    const data = await this.#cli.ok(command, ...args, limit, PATIENCE_MS);
    if (command === "launch") this.#pids.add(data.pid);
    return data;
  }

  /** A ref to the field with this text, for one that has no name. */
  field(app: string, value: string): Promise<string> {
    const query = ["--app", app, "--role", "textfield", "--value", value, "--state", "hidden=false", "--first"];
    return eventually(async () => (await this.do("find", ...query)).match.ref_id);
  }

  /** `~/` is the apps' home folder. */
  path(name: string): string {
    return resolve(this.dir, name.replace(/^~/, this.desktop.env.HOME!));
  }

  write(name: string, text: string): string {
    Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
    Deno.writeTextFileSync(this.path(name), text);
    return this.path(name);
  }

  /** Waits until the file is this text, or matches this pattern. */
  holds(name: string, expected: string | RegExp): Promise<void> {
    return eventually(() => {
      const text = Deno.readTextFileSync(this.path(name));
      if (typeof expected === "string") assert.equal(text, expected);
      else assert.match(text, expected);
    });
  }

  /** What the agent would see now, to explain a failure. */
  async view(): Promise<string> {
    const text = async (command: string): Promise<string> => (await this.#cli.raw(command, "--output", "text")).stdout;
    return await text("list-windows") + await text("read");
  }

  /** Ends the apps that the job launched. */
  [Symbol.dispose](): void {
    for (const pid of this.#pids) {
      try {
        Deno.kill(pid, "SIGKILL");
      } catch (error) {
        if (!(error instanceof Deno.errors.NotFound)) throw error;
      }
    }
  }
}

/** `JOB=gimp` in the environment runs only the jobs whose names match. */
export function testJobs(title: string, jobs: readonly Job[], { attended }: { attended: boolean }): void {
  Deno.test(title, async (t) => {
    await using desktop = await startDesktop({ attended });
    const person = attended ? await desktop.person() : undefined;
    const only = new RegExp(Deno.env.get("JOB") ?? "", "i");
    for (const { name, borrows, before, covered, run } of jobs.filter(({ name }) => only.test(name))) {
      await t.step(name, async () => {
        using desk = new Desk(desktop, person && borrows ? ["--borrow-focus"] : []);
        await using running = await before?.(desk);
        await person?.place(covered ? WHOLE_SCREEN : CORNER);
        const work = (): Promise<void> =>
          run(desk, running).catch(async (error) => {
            console.log(await desk.view());
            throw error;
          });
        if (!person) await work();
        else if (borrows) await person.undisturbed(work, { borrowed: true });
        else await whileTyping(desktop, person, work);
      });
    }
  });
}
