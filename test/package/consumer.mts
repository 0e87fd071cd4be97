// A user's program. It is type-checked against the installed package alone, and then run on Node.
import { AgentDesktop, type ArgsOf, CommandError, desktopTools } from "agent-desktop";

const desktop = new AgentDesktop({ desktop: "shipped" });
const { text } = await desktop.read({ app: "fixture-gtk3" });
const lines: string[] = text.split("\n");
if (!lines.some((line) => line.includes('button "Press"'))) throw new Error(text);
if (desktopTools.length === 0) throw new Error("There are no tools");

const press: ArgsOf<"click"> = { ref_id: "button:Press", timeout_ms: 30_000 };
await desktop.click(press);

// @ts-expect-error: the arguments are typed.
const refusal: unknown = await desktop.click({ ref_id: 1 }).catch((error: unknown) => error);
if (!(refusal instanceof CommandError && refusal.code === "INVALID_ARGS")) throw new Error(`Not refused: ${refusal}`);

// @ts-expect-error: so are the results.
(await desktop.version()).version satisfies number;
