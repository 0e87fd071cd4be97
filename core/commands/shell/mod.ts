export const shellCommands = [] as const;
