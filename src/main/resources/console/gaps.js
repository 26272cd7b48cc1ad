// Where a series has no rows, though it should have.

const [MINUTE, HOUR] = [60_000, 3_600_000];

/** How long after a row's end the next may take to appear. A record with a span, for one, comes only after its own end. */
function patienceAfter(pipeline, { start, end }) {
  // The next day or month may be longer than this one.
  const span = (end - start) * (end - start >= 23 * HOUR ? 31 / 28 : 1);
  return span + 1000 * pipeline.grace_seconds + Math.min(span, MINUTE);
}

/**
 * The stretches of the range between rows, and after the newest one once its successor is overdue.
 *
 * @param windows in order, with the last one before the range if there is one
 * @param newest the series' last row
 * @param asOf the time up to which the rows hold all input
 */
export function gapsIn(pipeline, windows, range, { newest, asOf }) {
  if (!pipeline.has_spans || pipeline.has_episodes || !windows.length) return [];
  const gaps = [];
  let reached = null;
  for (const { start, end, left, to } of windows) {
    const from = pipeline.every ? left : Math.min(start, left);
    if (reached !== null) gaps.push({ from: reached, to: from });
    reached = Math.max(reached ?? end, end, to);
  }
  if (newest.start > windows.at(-1).start) gaps.push({ from: reached, to: range.to });
  else if (asOf - reached > patienceAfter(pipeline, windows.at(-1))) gaps.push({ from: reached, to: asOf });
  return gaps
    .map(({ from, to }) => ({ from: Math.max(from, range.from), to: Math.min(to, range.to) }))
    .filter(({ from, to }) => from < to);
}
