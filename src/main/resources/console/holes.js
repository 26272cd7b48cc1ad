// The guard's refusal: each series' holes, on one time line and in words.
import { now } from './api.js';
import { note } from './controls.js';
import { h } from './dom.js';
import { counted, duration, keyName, number } from './format.js';
import { seriesAddress } from './route.js';
import { moment, stretch } from './time.js';

const endsOf = ({ from, to }) => [Date.parse(from), Date.parse(to)];

function lane(pipeline, range, series) {
  const [start, end] = endsOf(range);
  const share = (length) => `${(100 * length) / (end - start)}%`;
  const piece = (kind, from, to) => h('i', { class: kind, style: { left: share(from - start), width: share(to - from) } });
  const holes = series.holes.map(endsOf);
  const unlisted = series.hole_count - holes.length;
  const isWholeKey = pipeline.key.every((name) => Object.hasOwn(series.key, name));
  return h('li', {},
    isWholeKey ? h('a', { class: 'data', href: seriesAddress(pipeline, series.key, range) }, keyName(series.key)) : h('span', { class: 'data' }, keyName(series.key)),
    h('div', { class: 'lane', 'aria-hidden': 'true' },
      holes.map((hole) => piece('hole', ...hole)),
      unlisted > 0 && piece('unlisted', holes.at(-1)[1], end)),
    h('span', {}, h('b', {}, series.missing), ` in ${counted(series.hole_count, 'hole')}`),
    h('ul', { class: 'stretches data', 'aria-label': 'Holes' },
      holes.map(([from, to]) => h('li', {}, stretch(from, to), ' ', h('span', { class: 'faint' }, duration(to - from), to > now() && ', not over yet'))),
      unlisted > 0 && h('li', { class: 'faint' }, `and ${number(unlisted)} more, in the grey stretch. To list them, start the range at ${moment(holes.at(-1)[1])}.`)));
}

export function timeLine(pipeline, { range, series, series_count: count }) {
  return [
    h('ol', { class: 'holes panel' },
      h('li', { class: 'faint' }, h('span', {}, 'Series'), h('div', { class: 'ends' }, endsOf(range).map((end) => h('span', {}, moment(end)))), h('span', {}, 'Missing')),
      series.map((one) => lane(pipeline, range, one))),
    note(
      count > series.length && `These are the first ${number(series.length)}. `,
      'A row that is estimated or only partly covered counts as a hole. Send the missing readings, narrow the range, or mark the gaps instead.'),
  ];
}
