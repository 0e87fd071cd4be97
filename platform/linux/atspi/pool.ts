/**
 * Like `Promise.all(items.map(work))` with at most `width` under way. The app is kept just as busy, and the thousands
 * of calls that a long list needs are not all held in memory at once.
 */
export async function mapPooled<T, R>(items: readonly T[], width: number, work: (item: T) => Promise<R>): Promise<R[]> {
  if (items.length <= width) return await Promise.all(items.map(work));
  const results = new Array<R>(items.length);
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < items.length) {
      const index = next++;
      results[index] = await work(items[index]!);
    }
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}
