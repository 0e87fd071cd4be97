import type { Command } from "../core/command.ts";
import { ALL_COMMANDS } from "../core/commands/table.ts";
import { consoleCommand } from "./console/commands.ts";
import type { DoorCommand } from "./door_command.ts";
import { mcpCommands } from "./mcp/commands.ts";
import { runCommands } from "./run/commands.ts";
import { setupDoorCommands } from "./setup/commands.ts";

export type CliCommand = Command | DoorCommand;

/** Everything that the command line offers. */
export const CLI_COMMANDS: readonly CliCommand[] = [
  ...ALL_COMMANDS,
  consoleCommand,
  ...mcpCommands,
  ...runCommands,
  ...setupDoorCommands,
];
