import { invalidArgs } from "../../platform/errors.ts";
import type { Command } from "../command.ts";
import { actCommands } from "./act/mod.ts";
import { appCommands } from "./apps/mod.ts";
import { controlCommands } from "./control/mod.ts";
import { flowCommands } from "./flow/mod.ts";
import { recordCommands } from "./record/mod.ts";
import { browserCommands } from "./browser/mod.ts";
import { observeCommands } from "./observe/mod.ts";
import { screenCommands } from "./screen/mod.ts";
import { setupCommands } from "./setup/mod.ts";
import { shellCommands } from "./shell/mod.ts";
import { systemCommands } from "./system/mod.ts";

/** Every command that the engine runs. Parsing, help, batch, tools, library types and the reference derive from it. */
export const COMMANDS = [
  ...observeCommands,
  ...actCommands,
  ...flowCommands,
  ...appCommands,
  ...screenCommands,
  ...shellCommands,
  ...browserCommands,
  ...recordCommands,
  ...controlCommands,
  ...systemCommands,
  ...setupCommands,
] as const;

/** The same table, for code that treats all commands alike. */
export const ALL_COMMANDS = COMMANDS as unknown as readonly Command[];

export function findCommand(name: string): Command {
  const command = ALL_COMMANDS.find((each) => each.name === name);
  if (command) return command;
  throw invalidArgs(`Unknown command ${JSON.stringify(name.slice(0, 64))}`, { suggestion: "agent-desktop --help" });
}
