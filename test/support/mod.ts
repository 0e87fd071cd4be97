/**
 * The end-to-end harness. Everything that it starts ends with `await using`:
 *
 * ```ts ignore
 * await using desktop = await startDesktop();
 * const app = await desktop.fixture("gtk3");
 * await desktop.cli.ok("click", "button:Press", ...app.scope);
 * await app.becomes({ presses: 1 });
 * ```
 */
export { Cli, EXECUTABLE, type Json, REPOSITORY } from "./cli.ts";
export { Desktop, startDesktop } from "./desktop.ts";
export { BROWSERS, Fixture, NATIVE_TOOLKITS, startFixture, type Toolkit, TOOLKITS } from "./fixture.ts";
export { Person } from "./person.ts";
export { Program } from "./program.ts";
export { Sandbox } from "./sandbox.ts";
export { StateFile } from "./state.ts";
export { eventually, until } from "./wait.ts";
