import type { DoorCommand } from "../door_command.ts";

export const mcpCommands: DoorCommand[] = [];
