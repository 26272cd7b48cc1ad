// The readings of a counter that were no ordinary step, as the aggregate `verdicts` lists them.
import { tag } from './controls.js';
import { counted, visible } from './format.js';
import { cell, table } from './table.js';
import { moment } from './time.js';
import { originOf } from './windows.js';

const MEANINGS = {
  glitch: 'A false reading. It does not count.',
  restart: 'It began anew, and counts on from zero.',
  wrap: 'It passed its highest value, and counts on.',
  baseline: 'It jumped and stayed there. What it grew in that step is not known.',
};

export const listsVerdicts = (pipeline, column) => originOf(pipeline, column)?.function === 'verdicts';

function verdictsOf(pipeline, window) {
  return [...window.values]
    .filter(([column, list]) => Array.isArray(list) && listsVerdicts(pipeline, column))
    .flatMap(([column, list]) => list.map(({ time, value, verdict }) => {
      const counter = originOf(pipeline, column).input;
      return { id: `${counter} ${time} ${value} ${verdict}`, counter, time: Date.parse(time), value, verdict };
    }));
}

/** The newest first, and each once, though sliding rows repeat them. */
export function verdictsIn(pipeline, windows) {
  const byId = new Map(windows.flatMap((window) => verdictsOf(pipeline, window)).map((one) => [one.id, one]));
  return [...byId.values()].sort((one, other) => other.time - one.time);
}

export const verdictTags = (pipeline, window) =>
  [...Map.groupBy(verdictsOf(pipeline, window), ({ verdict }) => verdict)]
    .map(([verdict, all]) => tag('reset', counted(all.length, verdict, verdict === 'glitch' ? 'glitches' : undefined)));

export const verdictTable = (verdicts) => table('Verdicts', [
  { title: 'Time', kind: 'data', cell: ({ time }) => moment(time) },
  { title: 'Counter', kind: 'data', cell: ({ counter }) => visible(counter) },
  { title: 'Reading', kind: 'data number', cell: ({ value }) => cell(value, true) },
  { title: 'Verdict', kind: 'rest', cell: ({ verdict }) => [tag('reset', verdict), MEANINGS[verdict]] },
], verdicts);

/** What to add to the config, if it has a counter whose verdicts it does not list. */
export function verdictAdvice({ figures }) {
  const inputs = (name) => figures.filter((figure) => figure.function === name).map(({ input }) => input);
  const unlisted = inputs('increase').find((input) => !inputs('verdicts').includes(input));
  return unlisted && `To see the counter’s restarts and false readings here, add the aggregate verdicts(${visible(unlisted)}).`;
}
