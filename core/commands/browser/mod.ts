export const browserCommands = [] as const;
