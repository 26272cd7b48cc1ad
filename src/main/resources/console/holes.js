// The guard's refusal: each series' holes on one time line.
import { note } from './controls.js';
import { h } from './dom.js';
import { counted, keyName } from './format.js';
import { seriesAddress } from './route.js';
import { moment, stretch } from './time.js';

const MOST_SERIES = 200;

function lane(pipeline, range, series) {
  const [start, end] = [Date.parse(range.from), Date.parse(range.to)];
  const share = (length) => `${(100 * length) / (end - start)}%`;
  const piece = (kind, from, to, title) => h('i', { class: kind, title, style: { left: share(from - start), width: share(to - from) } });
  const holes = series.holes.map((hole) => [Date.parse(hole.from), Date.parse(hole.to)]);
  const unlisted = series.hole_count - holes.length;
  const isWholeKey = pipeline.key.every((name) => Object.hasOwn(series.key, name));
  return h('li', {},
    isWholeKey ? h('a', { class: 'data', href: seriesAddress(pipeline, series.key, range) }, keyName(series.key)) : h('span', { class: 'data' }, keyName(series.key)),
    h('div', { class: 'lane', role: 'img', 'aria-label': `Holes: ${holes.map((hole) => stretch(...hole)).join(', ')}` },
      holes.map((hole) => piece('hole', ...hole, stretch(...hole))),
      unlisted > 0 && piece('unlisted', holes.at(-1)[1], end, `${counted(unlisted, 'more hole')} somewhere here`)),
    h('span', {}, h('b', {}, series.missing), ` in ${counted(series.hole_count, 'hole')}, `, h('span', { class: 'faint' }, `first at ${moment(holes[0][0])}`)));
}

export function timeLine(pipeline, { range, series, series_count: count }) {
  const shown = series.slice(0, MOST_SERIES);
  const ends = [range.from, range.to].map((end) => h('span', {}, moment(Date.parse(end))));
  return [
    h('ol', { class: 'holes panel' },
      h('li', { class: 'faint' }, h('span', {}, 'Series'), h('div', { class: 'ends' }, ends), h('span', {}, 'Missing')),
      shown.map((one) => lane(pipeline, range, one))),
    note(
      count > shown.length && `These are the first ${shown.length}. `,
      shown.some((one) => one.hole_count > one.holes.length) && 'A grey stretch has more holes than are drawn. ',
      'A row that is estimated or only partly covered counts as a hole. Send the missing readings, narrow the range, or turn the guard off.'),
  ];
}
