// What the rows of a page mean, whatever the pipeline's output has renamed.
import { isNumber } from './format.js';
import { flatten, namesIn } from './table.js';

const AMOUNTS = new Set(['sum', 'count', 'increase', 'change', 'integral', 'duration', 'resets', 'glitches']);
const MEANS = new Set(['avg', 'time_avg']);

/** Each row of an answer with its times. It is drawn `from` and `to`, which for a cycle are not its window's edges. */
export function windowsOf(pipeline, { rows, about }) {
  return rows.map((row, at) => {
    const values = flatten(row);
    const own = (name) => values.get(pipeline.own_columns[name]);
    const time = (name) => (own(name) == null ? null : new Date(own(name)).getTime());
    const start = Date.parse(about[at].start);
    const end = about[at].end ? Date.parse(about[at].end) : start;
    const [from, to] = [time('cycle_start') ?? start, time('cycle_end') ?? end];
    const covered = own('covered') == null ? null : 1000 * own('covered');
    return {
      key: about[at].key,
      sent: about[at].sent,
      newest: Date.parse(about[at].time),
      revision: own('revision') ?? 0,
      reset: own('reset'),
      estimated: own('estimated') === true,
      short: about[at].sent && covered !== null && covered < to - from - 1,
      values, start, end, from, to, covered,
    };
  });
}

/** The columns that are neither the key nor say which row it is. */
export function figureNames(pipeline, windows) {
  const own = new Set(Object.values(pipeline.own_columns));
  return namesIn(windows.map(({ values }) => values)).filter((name) => !own.has(name));
}

/** The stretches of the range that no window touches. Rows without a span have none. */
export function gapsIn(windows, range) {
  const gaps = [];
  let reached = range.from;
  for (const { start, end } of windows) {
    if (start === end) return [];
    if (start > reached) gaps.push({ from: reached, to: start });
    reached = Math.max(reached, end);
  }
  return reached < range.to ? [...gaps, { from: reached, to: range.to }] : gaps;
}

/** The aggregate that makes the column, with any * in it filled in. */
function originOf(pipeline, name) {
  const exact = pipeline.figures.find(({ column }) => column === name);
  if (exact) return exact;
  for (const figure of pipeline.figures) {
    const [before, after] = figure.column.split('*');
    if (after !== undefined && name.startsWith(before) && name.slice(before.length).endsWith(after)) {
      const field = name.slice(before.length, name.length - after.length);
      return { ...figure, input: figure.input.replace('*', () => field) };
    }
  }
  return null;
}

/** A chart for each numeric figure. A mean takes the minimum and maximum of its input as its band. */
export function plotsOf(pipeline, windows) {
  const plots = figureNames(pipeline, windows)
    .filter((name) => windows.some(({ values }) => isNumber(values.get(name))))
    .map((name) => ({ name, origin: originOf(pipeline, name) }));
  const inBands = new Set();
  for (const plot of plots) {
    const sibling = (wanted) => plots.find(({ origin }) => origin?.function === wanted && origin.input === plot.origin.input)?.name;
    plot.bars = AMOUNTS.has(plot.origin?.function);
    if (MEANS.has(plot.origin?.function) && sibling('min') && sibling('max')) {
      plot.band = [sibling('min'), sibling('max')];
      plot.band.forEach((name) => inBands.add(name));
    }
  }
  const rank = (plot) => (plot.band ? 0 : plot.origin && plot.origin.function !== 'count' ? 1 : 2);
  return plots.filter(({ name }) => !inBands.has(name)).sort((one, other) => rank(one) - rank(other));
}
