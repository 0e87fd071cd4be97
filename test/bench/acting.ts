/** A click together with seeing its effect, on the fixture's button that renames itself. */
import { type Desktop, startDesktop, type Toolkit, TOOLKITS } from "../support/mod.ts";
import { type Bench, figure, geometricMean, median, timed } from "./bench.ts";
import { tokens } from "./meters.ts";
import { Peer, type PeerName, preparePeers } from "./peers.ts";

const ROUNDS = 3;
const PEER_BUDGET_MS = 2000;
const PEERS = ["xa11y", "cua-driver"] as const;

type Row = [toolkit: string, ours: number, tokens: number, ...peers: number[]];

async function measure(
  bench: Bench,
  desktop: Desktop,
  commands: Record<PeerName, string[]>,
  toolkit: Toolkit,
): Promise<Row> {
  await using running = new AsyncDisposableStack();
  const app = running.use(await desktop.fixture(toolkit));
  const client = bench.client(desktop);
  const labels = (): { press: string; shows: string } =>
    app.state.playing ? { press: "Pause", shows: "Play" } : { press: "Play", shows: "Pause" };
  const ours: number[] = [];
  const peers = PEERS.map((name) => ({
    peer: running.use(new Peer(desktop, commands[name], app.pid)),
    times: [] as number[],
  }));
  let changes = "";
  for (let round = 0; round < ROUNDS; round++) {
    const { press, shows } = labels();
    const { match } = await client.call("find", {
      window_id: app.windowId,
      role: "button",
      name: press,
      exact: true,
      first: true,
    });
    ours.push(await timed(async () => changes = (await client.call("click", { ref_id: match.ref_id })).changes.text));
    if (!changes.includes(`"${shows}"`)) throw new Error(`${toolkit}: the changes do not show the click: ${changes}`);
    await app.becomes({ playing: shows === "Pause" });
    for (const { peer, times } of peers) {
      if (!(times.reduce((sum, ms) => sum + ms, 0) < PEER_BUDGET_MS)) continue;
      const request = labels();
      const { ms, tree } = await peer.ask(request);
      times.push(tree ? ms : NaN);
      if (tree) await app.becomes({ playing: request.shows === "Pause" });
    }
  }
  return [toolkit, median(ours), tokens(changes), ...peers.map(({ times }) => median(times))];
}

export default async function (bench: Bench): Promise<void> {
  await using desktop = await startDesktop({ attended: true });
  const commands = await preparePeers(desktop);
  const rows: Row[] = [];
  for (const toolkit of TOOLKITS) rows.push(await measure(bench, desktop, commands, toolkit));
  const ratios = rows.map(([, ours, , ...peers]) => Math.min(...peers.filter((ms) => ms > 0)) / ours);
  bench.table(
    "A click and its effect (ms)",
    ["Toolkit", "`click`, with changes", "Tokens of the changes", ...PEERS, "Ratio to the best"],
    rows.map((row, index) => [...row, Number.isFinite(ratios[index]) ? `${figure(ratios[index]!)}x` : ""]),
  );
  bench.note("A peer's time is its press plus trees until one shows the effect. One that failed is not measured.");
  const mean = geometricMean(ratios.filter(Number.isFinite));
  bench.target(
    "An action with its changes at least 3x faster than the best peer, geometric mean",
    `${figure(mean)}x`,
    mean >= 3,
  );
  const most = Math.max(...rows.map((row) => row[2]));
  bench.target("A click's changes cost under 100 tokens", most, most < 100);
}
