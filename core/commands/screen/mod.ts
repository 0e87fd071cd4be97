export const screenCommands = [] as const;
