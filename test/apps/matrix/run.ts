import assert from "node:assert/strict";
import { type Person, startDesktop } from "../../support/mod.ts";
import { FIXTURE_ROWS } from "./fixture_rows.ts";
import { OFFICE_ROWS } from "./office_rows.ts";
import { type Column, Stage, type Trial } from "./stage.ts";

export type Mode = "default" | "borrow" | "private";

export interface Cell {
  column: Column;
  row: string;
  mode: Mode;
  covered: boolean;
  /** The route that it worked by, `refused` or `failed`. */
  outcome: string;
  failure?: string;
}

const CORNER = { x: 1660, y: 900, width: 240, height: 120 };
const COVER = { x: 0, y: 0, width: 1900, height: 1040 };
/** `MATRIX=REGEX` runs only the cells whose label matches, such as `gtk4 default covered click`. */
const CHOSEN = new RegExp(Deno.env.get("MATRIX") ?? "");
const PATIENCE_MS = 10_000;

export function labelOf({ column, mode, covered, row }: Omit<Cell, "outcome">): string {
  return `${column} ${mode} ${covered ? "covered" : "uncovered"} ${row}`;
}

async function attempt(stage: Stage, { request, worked }: Trial, mode: Mode): Promise<string> {
  const before = stage.app.state;
  assert.ok(!worked(before, before), "The row's goal held beforehand");
  const { ok, data, error } = await stage.send(request, { borrow_focus: mode === "borrow" });
  if (!ok && mode === "default" && error.code === "POLICY_DENIED") {
    assert.equal(error.disposition.delivery, "not_delivered");
    assert.match(error.suggestion, /--borrow-focus/);
    assert.ok(!worked(stage.app.state, before), "It was refused, and done all the same");
    return "refused";
  }
  assert.ok(ok, JSON.stringify(error));
  await stage.app.until((state) => worked(state, before), PATIENCE_MS).catch(() => {
    const changed = Object.entries(stage.app.state).filter(([key, value]) =>
      JSON.stringify(value) !== JSON.stringify(before[key])
    ).map(([key, value]) => [key, Array.isArray(value) ? value.slice(-4) : value]);
    assert.fail(`False success: ${JSON.stringify(data.steps)} changed ${JSON.stringify(Object.fromEntries(changed))}`);
  });
  return data.steps.at(-1).route;
}

async function runCell(stage: Stage, person: Person, cell: Omit<Cell, "outcome">, borrowed: boolean) {
  const rows = cell.column === "libreoffice" ? OFFICE_ROWS : FIXTURE_ROWS;
  try {
    const trial = await rows[cell.row](stage, stage.app.state);
    if (!trial) return undefined;
    // A private desktop has no person, and their window is only a cover, which real input leaves underneath.
    if (!person.state.active) await person.takeFocus();
    const work = () => attempt(stage, trial, cell.mode);
    const outcome = await (cell.mode === "private" ? work() : person.undisturbed(work, { borrowed }));
    await trial.afterwards?.();
    return { ...cell, outcome };
  } catch (error) {
    return { ...cell, outcome: "failed", failure: error.message };
  }
}

/** Runs one toolkit's cells for these modes, which share a desktop. */
export async function runColumn(column: Column, modes: Mode[]): Promise<Cell[]> {
  const rows = Object.keys(column === "libreoffice" ? OFFICE_ROWS : FIXTURE_ROWS);
  const planned = [false, true].flatMap((covered) =>
    modes.flatMap((mode) => rows.map((row) => ({ column, row, mode, covered })))
  ).filter((cell) => CHOSEN.test(labelOf(cell)));
  if (planned.length === 0) return [];
  await using desktop = await startDesktop({ attended: !modes.includes("private") });
  const stage = await Stage.start(desktop, column);
  const person = await desktop.person();
  const cells: Cell[] = [];
  await person.place(CORNER);
  const firstCovered = planned.find(({ covered }) => covered);
  for (const cell of planned) {
    if (cell === firstCovered) await person.place(COVER);
    // What works by default must disturb no one with the flag either.
    const byDefault = cells.find(({ row, mode }) => row === cell.row && mode === "default");
    const borrowed = cell.mode === "borrow" && (!byDefault || byDefault.outcome === "refused");
    const began = performance.now();
    const done = await runCell(stage, person, cell, borrowed);
    if (done) cells.push(done);
    if (done && Deno.env.has("MATRIX")) {
      console.log(`${labelOf(done)}: ${done.outcome}, ${Math.round(performance.now() - began)} ms`, done.failure ?? "");
    }
  }
  return cells;
}
