// Loads what one series has in a range: its rows, its gaps, its verdicts and its episodes.
import { now } from './api.js';
import { lanesFor } from './episodes.js';
import { millis } from './format.js';
import { gapsIn } from './gaps.js';
import { readRows } from './history.js';
import { LENGTHS } from './range.js';
import { verdictsIn } from './verdicts.js';

const MOST_ROWS = 20_000;
const USUAL_ROWS = 40;

/** From one row's start to the next, roughly. */
const stepOf = (pipeline, newest) => millis(pipeline.every) || (newest ? newest.end - newest.start : 0) || millis(pipeline.span ?? '1m');

/** Of a range that holds the row, even if that has only a time. */
const endOf = ({ from, to }) => (from === to ? to + 1000 : to);

/** It goes on to the end of a window that is under way. */
function lastStretch(length, newest) {
  const present = 1000 * Math.ceil(now() / 1000);
  return { from: present - length, to: Math.max(present, Math.min(newest ? endOf(newest) : present, present + length / 2)) };
}

/** Up to the present if the newest row is near it, and else up to that row, so that history shows too. */
function usualRange(pipeline, newest) {
  const wanted = pipeline.has_episodes ? millis('1d') : USUAL_ROWS * stepOf(pipeline, newest);
  const length = millis(LENGTHS.find((one) => millis(one) >= wanted) ?? LENGTHS.at(-1));
  if (!newest || Math.abs(now() - newest.to) < length / 2) return lastStretch(length, newest);
  return { from: endOf(newest) - length, to: endOf(newest) };
}

/** Sliding rows overlap, so each is drawn across its last step only. */
function slid(pipeline, windows) {
  const step = millis(pipeline.every);
  return windows.map((window, at) => {
    const before = windows[at - 1]?.end ?? -Infinity;
    return { ...window, left: window.end - before < 1.5 * step ? before : window.end - step };
  });
}

/** A cycle's edges are not its window's, and a sliding row needs the one before it, so these take their neighbours along. */
function withNeighbours(pipeline, range, newest) {
  const margin = pipeline.stages.includes('cycles') || pipeline.every ? 1.25 * stepOf(pipeline, newest) : 0;
  return { from: range.from - margin, to: range.to + margin };
}

/** @param choice that of a `RangeForm` */
export async function loadSeries({ pipelines, pipeline, key }, choice, signal) {
  const read = (resource, most, range) => readRows(pipeline, resource, { key, most, range }, signal);
  const one = async (resource, range) => (await read(resource, 1, range)).windows[0];
  if (!pipeline.has_spans && !pipeline.retention) {
    const latest = await one('latest');
    return { latest, windows: latest ? [latest] : [], gaps: [], lanes: [], verdicts: [] };
  }
  const [latest, newest] = await Promise.all([one('latest'), one('history')]);
  if (!latest && !newest) return { windows: [], gaps: [], lanes: [], verdicts: [] };

  const isUsual = !choice.last && choice.from === undefined;
  const asked = isUsual ? usualRange(pipeline, newest) : choice.last ? lastStretch(millis(choice.last), newest) : choice;
  const wider = withNeighbours(pipeline, asked, newest);
  const [{ windows: found, cut, asOf }, earlier] = await Promise.all([read('history', MOST_ROWS, wider), one('history', { to: wider.from })]);
  found.reverse();
  if (earlier && !cut && !(found[0]?.start <= earlier.start)) found.unshift(earlier);
  const all = pipeline.every ? slid(pipeline, found) : found;

  const first = all[0]?.left;
  // Before the first row that is kept, nothing tells an outage from the time before the device, or from rows that have expired.
  const beginsAt = !cut && !pipeline.has_episodes && first > asked.from ? first : null;
  const from = cut && first > asked.from ? first : isUsual && beginsAt !== null ? beginsAt : asked.from;
  const range = { from: Math.min(from, Math.max(asked.from, asked.to - 1000)), to: asked.to };
  const windows = all.filter(({ left, to }) => left < range.to && (to > range.from || left >= range.from));
  return {
    latest, windows, asked, range, cut, beginsAt,
    gaps: gapsIn(pipeline, all, range, { newest: newest ?? all.at(-1), asOf }),
    verdicts: verdictsIn(pipeline, windows),
    lanes: [
      ...(pipeline.has_episodes && windows.length ? [{ pipeline, episodes: windows, isOwn: true }] : []),
      ...(await lanesFor({ pipelines, pipeline, key }, range, signal)),
    ],
  };
}
