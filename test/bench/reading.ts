/** Reads the same windows with us and with each peer, in turns. `BENCH_APPS=REGEX` chooses apps; `BENCH_PEERS=REGEX`, peers. */
import { type Desktop, type Json, startDesktop } from "../support/mod.ts";
import { APPS, type BenchApp, loadedWindow } from "./apps.ts";
import { type Bench, figure, geometricMean, median, timed } from "./bench.ts";
import { peakMegabytes, tokens } from "./meters.ts";
import { CAP_MS, Peer, type PeerName, type PeerReply, preparePeers } from "./peers.ts";
import { controlNames, missingFromTree, missingFromView, visibleNames } from "./same_controls.ts";

const ROUNDS = 7;
/** A peer sits out the remaining rounds once its calls have taken this long. */
const PEER_BUDGET_MS = 3000;
const PEERS: PeerName[] = ["C walk", "xa11y", "cua-driver"];
const WHOLE_WINDOW = { interactive_only: true, max_depth: 50, timeout_ms: 60_000 };

interface Measured {
  app: BenchApp;
  ms: Record<"snapshot" | "read" | "cliRead" | "firstRead", number>;
  /** Each peer's last reply, with its median time. */
  peers: Record<PeerName, PeerReply>;
  snapshot: Json;
  view: string;
  compactTokens: number;
  megabytes: number;
}

const chosen = (variable: string, name: string): boolean => new RegExp(Deno.env.get(variable) ?? "", "i").test(name);

async function measure(
  bench: Bench,
  desktop: Desktop,
  commands: Record<PeerName, string[]>,
  app: BenchApp,
): Promise<Measured> {
  await using running = new AsyncDisposableStack();
  running.use(app.start(desktop));
  const client = bench.client(desktop);
  const { id, pid } = await loadedWindow(client, app);
  const [scope, flags] = [{ window_id: id }, ["--window-id", id]];
  await desktop.cli.ok("daemon", "stop");
  const firstRead = await timed(() => desktop.cli.ok("read", ...flags));
  await client.call("snapshot", { ...scope, ...WHOLE_WINDOW });

  const peers = PEERS.map((name) => ({ name, peer: undefined as Peer | undefined, replies: [] as PeerReply[] }));
  const [snapshots, reads, cliReads]: [number[], number[], number[]] = [[], [], []];
  let snapshot: Json, view = "";
  for (let round = 0; round < ROUNDS; round++) {
    snapshots.push(await timed(async () => snapshot = await client.call("snapshot", { ...scope, ...WHOLE_WINDOW })));
    reads.push(await timed(async () => view = (await client.call("read", scope)).text));
    cliReads.push(await timed(() => desktop.cli.ok("read", ...flags)));
    for (const entry of peers.filter(({ name }) => chosen("BENCH_PEERS", name))) {
      if (!(entry.replies.reduce((sum, { ms }) => sum + ms, 0) < PEER_BUDGET_MS)) continue;
      entry.peer ??= running.use(new Peer(desktop, commands[entry.name], pid));
      // The C walk gets longer, as it is also the witness of what is visible.
      entry.replies.push(await entry.peer.ask({}, entry.name === "C walk" ? 3 * CAP_MS : CAP_MS));
    }
  }
  const compact = await client.call("snapshot", { ...scope, ...WHOLE_WINDOW, compact: true });
  const results = peers.map((
    { name, replies },
  ) => [name, { ...replies.at(-1), ms: median(replies.map(({ ms }) => ms)) }]);
  return {
    app,
    ms: { snapshot: median(snapshots), read: median(reads), cliRead: median(cliReads), firstRead },
    peers: Object.fromEntries(results),
    snapshot,
    view,
    compactTokens: tokens(JSON.stringify(compact)),
    megabytes: peakMegabytes((await client.call("daemon status")).pid),
  };
}

function peerTime({ ms, capped, truncated, error }: PeerReply): string {
  return error ? "failed" : `${capped ? "over " : ""}${figure(ms)}${truncated ? " (partial)" : ""}`;
}

function reportSpeed(bench: Bench, all: Measured[]): void {
  const over = (peer: PeerName, ours: "snapshot" | "read") => (one: Measured) => one.peers[peer].ms / one.ms[ours];
  const versus = (one: Measured, peer: PeerName, ours: "snapshot" | "read"): string[] => [
    peerTime(one.peers[peer]),
    one.peers[peer].ms ? `${one.peers[peer].capped ? "over " : ""}${figure(over(peer, ours)(one))}x` : "",
  ];
  bench.table(
    "A whole window (ms)",
    ["App", "Refs", "`snapshot -i`", "xa11y", "Ratio", "C on libatspi", "Ratio"],
    all.map((one) => [
      one.app.name,
      `${figure(one.snapshot.ref_count)}${one.snapshot.complete ? "" : " (partial)"}`,
      one.ms.snapshot,
      ...versus(one, "xa11y", "snapshot"),
      ...versus(one, "C walk", "snapshot"),
    ]),
  );
  bench.table(
    "What is on screen (ms)",
    ["App", "`read`", "cua-driver", "Ratio", "`read`, whole CLI process", "First call, starting the daemon", "Peak MB"],
    all.map((
      one,
    ) => [
      one.app.name,
      one.ms.read,
      ...versus(one, "cua-driver", "read"),
      one.ms.cliRead,
      one.ms.firstRead,
      one.megabytes,
    ]),
  );
  bench.note(
    `Medians of up to ${ROUNDS} turns each; a slow peer gets fewer, and is stopped at ${
      CAP_MS / 1000
    } s (the C walk at three times that). ` +
      "The C walk has a warm cache, and reads each node's role, name, states, bounds, actions, text and value.",
  );
  const everywhere = (text: string, ratios: number[], least: number): void => {
    const [worst, whole] = [Math.min(...ratios), all.every(({ snapshot }) => snapshot.complete)];
    bench.target(
      text,
      `${figure(worst)}x (${all[ratios.indexOf(worst)]?.app.name ?? "a peer failed"})`,
      whole && worst >= least,
    );
  };
  everywhere("`snapshot -i` at least 5x faster than xa11y, on every app", all.map(over("xa11y", "snapshot")), 5);
  everywhere("`snapshot -i` at least 2x faster than cached C, on every app", all.map(over("C walk", "snapshot")), 2);
  const reads = all.map(over("cua-driver", "read"));
  everywhere("`read` at least 5x faster than cua-driver, on every app", reads, 5);
  bench.target(
    "`read` 10x faster than cua-driver, geometric mean",
    `${figure(geometricMean(reads))}x`,
    geometricMean(reads) >= 10,
  );
  const megabytes = Math.max(...all.map((one) => one.megabytes));
  bench.target("The daemon stays under 150 MB", `${figure(megabytes)} MB`, megabytes < 150);
}

function reportTokens(bench: Bench, all: Measured[]): void {
  const rows = all.map(({ app, view, peers, compactTokens }) =>
    [app.name, tokens(view), peers["cua-driver"].text ? tokens(peers["cua-driver"].text) : NaN, compactTokens] as const
  );
  bench.table("Tokens (o200k)", ["App", "`read`", "cua-driver's Markdown", "`snapshot -i --compact`"], rows);
  const compared = rows.filter((row) => row[2] > 0);
  const ofPeer = geometricMean(compared.map((row) => row[1] / row[2]));
  bench.target(
    "`read` costs at most half of cua-driver's tokens",
    `${figure(ofPeer)} (${compared.length} apps)`,
    ofPeer <= 0.5,
  );
  const ofSnapshot = geometricMean(rows.map((row) => row[1] / row[3]));
  bench.target("`read` costs at most a fifth of `snapshot -i --compact`", ofSnapshot, ofSnapshot <= 0.2);
}

function reportControls(bench: Bench, all: Measured[]): void {
  const remarks: string[] = [];
  const lost = { snapshot: 0, read: 0 };
  const share = (ours: keyof typeof lost, where: string, names: string[], missing: string[]): string => {
    lost[ours] += missing.length;
    if (missing.length) remarks.push(`- ${where}: \`${ours}\` lacks ${JSON.stringify(missing.slice(0, 8))}`);
    return `${names.length - missing.length} of ${names.length}`;
  };
  const rows = all.map(({ app, peers, snapshot, view }) => {
    const same = PEERS.map((peer) => {
      const { tree, error } = peers[peer];
      if (error) remarks.push(`- ${app.name}, ${peer}: ${JSON.stringify(error)}`);
      if (!tree) return "no tree";
      const names = controlNames(tree);
      return share("snapshot", `${app.name}, ${peer}`, names, missingFromTree(names, snapshot.tree, view));
    });
    const walked = peers["C walk"].tree;
    if (!walked) lost.read = NaN;
    const visible = walked ? visibleNames(walked, !app.neverShowing) : [];
    return [app.name, ...same, share("read", app.name, visible, missingFromView(visible, view))];
  });
  const header = [
    ...PEERS.map((peer) => `${peer}'s controls in our snapshot`),
    "Visible controls and labels in `read`",
  ];
  bench.table("The same controls (distinct names)", ["App", ...header], rows);
  if (remarks.length) bench.note(remarks.join("\n"));
  bench.target(
    "`snapshot -i` has every named control that a peer saw",
    `${lost.snapshot} missing`,
    lost.snapshot === 0,
  );
  bench.target(
    "`read` loses no visible control or label",
    Number.isNaN(lost.read) ? NaN : `${lost.read} missing`,
    lost.read === 0,
  );
}

export default async function (bench: Bench): Promise<void> {
  const all: Measured[] = [];
  for (const app of APPS.filter(({ name }) => chosen("BENCH_APPS", name))) {
    await using desktop = await startDesktop();
    all.push(await measure(bench, desktop, await preparePeers(desktop), app));
  }
  for (const report of [reportSpeed, reportTokens, reportControls]) report(bench, all);
}
