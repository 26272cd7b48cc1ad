// What the rows of a page mean, whatever the pipeline's output has renamed.
import { now } from './api.js';
import { isNumber } from './format.js';
import { flatten, namesIn } from './table.js';
import { moment, stretch } from './time.js';

const AMOUNTS = new Set(['sum', 'count', 'increase', 'change', 'integral', 'duration', 'resets', 'glitches']);
const MEANS = new Set(['avg', 'time_avg']);

/** What the * in a column's pattern stands for in the name. Null if it has no *, or the name does not fit. */
function wildcardIn(pattern, name) {
  const [before, after] = pattern.split('*');
  const fits = after !== undefined && name.startsWith(before) && name.slice(before.length).endsWith(after);
  return fits ? name.slice(before.length, name.length - after.length) : null;
}

/** A column that the config names is never one of a wildcard's. */
export const holdsTimes = ({ time_columns: patterns, columns }, name) =>
  patterns.some((pattern) => pattern === name || (wildcardIn(pattern, name) !== null && !columns.includes(name)));

/** A time that `output` has written in milliseconds becomes ISO text, so that it is not shown or drawn as an amount. */
function valuesOf(pipeline, row) {
  const values = flatten(row);
  for (const [name, value] of values) {
    if (typeof value === 'number' && holdsTimes(pipeline, name)) values.set(name, new Date(value).toJSON() ?? value);
  }
  return values;
}

/**
 * Each row of an answer with its times. Its figures are of the time `from` and `to`, which for a cycle are not its window's
 * edges. It is drawn from `left`. An open episode lasts until now.
 */
export function windowsOf(pipeline, { rows, about, as_of: asOf }) {
  return rows.map((row, at) => {
    const values = valuesOf(pipeline, row);
    const own = (name) => values.get(pipeline.own_columns[name]);
    const time = (name) => (own(name) == null ? null : Date.parse(own(name)));
    const start = Date.parse(about[at].start);
    const open = about[at].open === true;
    const end = open ? Math.max(start, now()) : about[at].end ? Date.parse(about[at].end) : start;
    const [from, to] = [time('cycle_start') ?? start, time('cycle_end') ?? end];
    const covered = own('covered') == null ? null : 1000 * own('covered');
    const short = about[at].sent && covered !== null && covered < to - from - 1;
    // The archive knows that a row is in doubt even where `output` has dropped the column that says why.
    const isDoubtful = about[at].whole === false && !short && own('estimated') == null;
    return {
      key: about[at].key,
      sent: about[at].sent,
      newest: Date.parse(about[at].time),
      asOf: Date.parse(asOf),
      revision: own('revision') ?? 0,
      // An episode's first row is the open one, so its revision does not tell of a correction.
      corrected: !pipeline.has_episodes && own('revision') > 0,
      reset: own('reset'),
      estimated: own('estimated') === true || isDoubtful,
      mayBeShort: isDoubtful && covered === null && !pipeline.has_episodes,
      left: from,
      values, start, end, from, to, covered, short, open,
    };
  });
}

/** The columns that are neither the key nor say which row it is. */
export function figureNames(pipeline, windows) {
  const own = new Set(Object.values(pipeline.own_columns));
  return namesIn(windows.map(({ values }) => values)).filter((name) => !own.has(name));
}

/** Which row or gap it is. */
export const spanName = ({ from, to, open }) => (open ? `since ${moment(from)}` : from === to ? moment(from) : stretch(from, to));

/** The aggregate that makes the column, with any * in it filled in. */
export function originOf(pipeline, name) {
  const exact = pipeline.figures.find(({ column }) => column === name);
  if (exact) return exact;
  for (const figure of pipeline.figures) {
    const field = wildcardIn(figure.column, name);
    if (field !== null) return { ...figure, input: figure.input.replace('*', () => field) };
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
