export const setupCommands = [] as const;
