import { join } from "node:path";
import { desktopName, runtimeFolderPath, shortHash, stateRootPath } from "../../core/daemon/address.ts";
import type { Printout } from "../../core/daemon/protocol.ts";
import { success } from "../../core/envelope.ts";
import type { Row } from "../../core/guards/ledger_rows.ts";
import { PrivateFolder } from "../../core/private_folder.ts";
import { renderFields } from "../../core/render.ts";
import { Deadline } from "../../platform/deadline.ts";
import { DesktopError, ignoring, invalidArgs } from "../../platform/errors.ts";
import { lockFile } from "../../platform/files.ts";
import type { DoorContext } from "../door_command.ts";
import { printoutOf, printoutOfError } from "../invoke.ts";
import type { RunArgs } from "./commands.ts";
import { Desk } from "./desk.ts";
import { Goal } from "./goal.ts";
import { Loop } from "./loop.ts";
import { Model, modelSettings } from "./model.ts";
import { Steps } from "./steps.ts";
import { say } from "./terminal.ts";
import { verdictOf } from "./verdict.ts";

/** What shells report for a program that Ctrl-C ended. */
const INTERRUPTED_EXIT = 130;

export async function runTask(context: DoorContext, args: RunArgs): Promise<Printout> {
  const { origin, globals } = context;
  const stop = new AbortController();
  const { signal } = stop;
  const desk = new Desk(context);
  await desk.requireGrant(signal);
  const settings = modelSettings(args, origin.env);
  const attended = origin.byPerson === true;
  if (!attended && !args.yes) {
    throw invalidArgs("run asks before each action, and there is no terminal to ask at", {
      suggestion: "Add --yes to let it act without asking",
    });
  }
  using _turn = await takeTurn(context);
  const goal = new Goal(desk, args);
  await goal.begin(signal);

  const what = args.allow_look ? "Text from your screen, and at most one picture," : "Text from your screen";
  say(`${what} will be sent to ${settings.url.host}, for the model ${settings.name}. Ctrl-C stops the task.`);
  const since = Date.now();
  const hands = new Steps(desk, args, attended, signal);
  const loop = new Loop({ desk, model: new Model(settings), hands, goal }, args, signal);
  const early = await untilStopped(loop, stop, args.timeout_ms);

  const expectations = early?.options.details?.kind === "cancelled" ? [] : await goal.check();
  const { rows = [] } = await desk.need<{ rows?: Row[] }>("ledger show", { agent: desk.agentId, since, limit: 0 })
    .catch((thrown) => {
      throw DesktopError.from(thrown).with({ delivery: "unknown" });
    });
  const verdict = verdictOf({ rows, expectations, steps: loop.steps, agentId: desk.agentId, claim: loop.claim }, early);
  if (verdict instanceof DesktopError) {
    const printout = printoutOfError("run", verdict, globals);
    return verdict.options.details?.kind === "cancelled" ? { ...printout, exit: INTERRUPTED_EXIT } : printout;
  }
  const { summary, disposition: _, ...rest } = verdict;
  return printoutOf({ envelope: success("run", verdict), text: `${renderFields(rest)}\n${summary}` }, globals);
}

/** Gives what ended the loop early. A call in flight is cancelled, and given a moment to say what it had sent. */
async function untilStopped(loop: Loop, stop: AbortController, timeoutMs: number): Promise<DesktopError | undefined> {
  const end = (message: string, kind: string) => (): void =>
    stop.abort(new DesktopError("TIMEOUT", message, { details: { kind, retryable: false } }));
  const interrupt = end("The task was stopped", "cancelled");
  Deno.addSignalListener("SIGINT", interrupt);
  const disarm = Deadline.after(timeoutMs).onExpiry(end(`The task took more than ${timeoutMs} ms`, "deadline"));
  const running = loop.run().then(() => undefined, DesktopError.from);
  const stopped = new Promise<void>((resolve) => stop.signal.addEventListener("abort", () => resolve()));
  await Promise.race([running, stopped]);
  disarm();
  Deno.removeSignalListener("SIGINT", interrupt);
  if (!stop.signal.aborted) return await running;
  await Deadline.after(3000).race(running, "stopping").catch(ignoring("TIMEOUT"));
  return stop.signal.reason;
}

/** Two tasks on one desktop would each act on what the other has just changed. */
async function takeTurn({ origin: { env }, globals: { desktop, socket } }: DoorContext): Promise<Disposable> {
  const locale = { env, uid: Deno.uid(), desktop };
  const name = desktopName(locale);
  const screen = env.WAYLAND_DISPLAY ?? env.DISPLAY ?? env.SESSIONNAME ?? "";
  const key = shortHash(socket ?? (name === undefined ? screen : `${stateRootPath(env)}/${name}`));
  const path = join(new PrivateFolder(runtimeFolderPath(locale)).open(), `run-${key}.lock`);
  const lock = await lockFile(path, "exclusive", Deadline.after(1000)).catch(ignoring("TIMEOUT"));
  if (lock) return lock;
  throw new DesktopError("ACTION_FAILED", "Another task is running on this desktop", {
    suggestion: "Wait for it, or use a private desktop: agent-desktop desktop start work",
    details: { kind: "task_running" },
  });
}
