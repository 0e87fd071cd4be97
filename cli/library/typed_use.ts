// Never run or bundled. It is here for the type check, which holds the library to these types.
import { AgentDesktop, CommandError, type ErrorCode } from "../../mod.ts";

using desktop = new AgentDesktop({ desktop: "work", headed: true });
const text: string = (await desktop.read()).text;
const retry: string = (await desktop.setValue({ ref_id: "textfield:Name", value: text })).disposition.retry;
await desktop.sessionStart({ name: retry }, { signal: AbortSignal.timeout(1000) })
  .catch((error): ErrorCode | false => error instanceof CommandError && error.code);

// @ts-expect-error: a required argument is missing.
await desktop.click({});
// @ts-expect-error: there is no such argument.
await desktop.read({ aap: "mousepad" });
// @ts-expect-error: there is no such field.
(await desktop.daemonStop()).nonsense;
// @ts-expect-error: only the person can.
await desktop.resume();
