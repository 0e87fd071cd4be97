import type { Stage } from "../conformance/mod.ts";
import { startFixture, type Toolkit } from "../support/mod.ts";
import { type CompositorName, startSession } from "./compositors.ts";

export async function stageOn(name: CompositorName, toolkit: Toolkit): Promise<Stage> {
  await using failure = new AsyncDisposableStack();
  const session = failure.use(await startSession(name));
  const { app, statePath } = await startFixture(session, toolkit);
  failure.move();
  return {
    cli: session.cli,
    app,
    statePath,
    clipboardText: () => session.output("wl-paste", "--no-newline"),
    [Symbol.asyncDispose]: () => session[Symbol.asyncDispose](),
  };
}
