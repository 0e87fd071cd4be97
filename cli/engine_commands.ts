import { ALL_COMMANDS } from "../core/commands/table.ts";

/** The commands that start a daemon. The build replaces this module with its value, so the table is not loaded. */
export const ENGINE_COMMANDS: readonly string[] = ALL_COMMANDS
  .filter(({ name, standalone }) => !standalone && name !== "daemon stop")
  .map(({ name }) => name);
