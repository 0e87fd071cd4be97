/** Runs a command with mounts of its own. */
export const UNSHARE = ["unshare", "--mount", ...Deno.uid() === 0 ? [] : ["--map-root-user"]];

export const mayMount = new Deno.Command(UNSHARE[0]!, { args: [...UNSHARE.slice(1), "true"] }).outputSync().success;
