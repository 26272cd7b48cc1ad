// What a query has given: its figures under the range that they are for, or the reason why there are none.
import { button, empty, note, problem, tag } from './controls.js';
import { COMMAS, SEMICOLONS, saveCsv } from './csv.js';
import { h } from './dom.js';
import { counted, duration, number } from './format.js';
import { timeLine } from './holes.js';
import { fieldTime } from './query-range.js';
import { nameOf } from './query-text.js';
import { table, valueColumns } from './table.js';
import { calendarName, moment, stretch, toTheSecond, zone } from './time.js';
import { holdsTimes } from './windows.js';
import { isZone, offsetName, wallClock } from './zones.js';

const MOST_LISTED = 1000;

/** Of ISO text or of milliseconds, as `output` may write either. */
const timeOf = (value) => new Date(value).getTime();

/** An open end is infinitely far away. */
const endsOf = ({ from, to }) => [from ? timeOf(from) : -Infinity, to ? timeOf(to) : Infinity];

/** For text that leaves the page, and so needs its offset. */
const withOffset = (time) => wallClock(time, zone()).toISOString().replace(/(\.000)?Z/, zone() === 'UTC' ? 'Z' : offsetName(time, zone()));

/** The service's sentences have times in UTC. What they quote is the user's own, and stays. */
const inZone = (sentence) =>
  sentence.replace(/"(?:\\.|[^"\\])*"|(\d{4}-\d\d-\d\dT[\d:.]+Z)/g, (quoted, time) => (time ? withOffset(timeOf(time)) : quoted));

/** The range is named in the query's zone, also for a reader who has chosen UTC. */
function rangeHeading({ body, answeredAt }, range) {
  const [from, to] = endsOf(range);
  const own = isZone(body.zone) ? body.zone : 'UTC';
  const name = range.from && range.to && calendarName(from, to, own);
  const ends = `From ${range.from ? moment(from) : 'the first row'} ${range.to ? `to ${moment(to)} (not included)` : 'to the last row'}, ${zone()}`;
  return h('div', { class: 'range' },
    h('h2', {}, name ? `${name}, ${own}` : ends),
    name && h('span', { class: 'faint' }, ends),
    range.to && to > answeredAt && tag('corrected', 'not over yet'));
}

/** The result's columns that hold times. Its figures come last but for `missing`, in the order of their calls. */
function timeColumns({ pipeline, body, answer: { columns } }) {
  const isOfTimes = (path) => holdsTimes(pipeline, nameOf(path.trim()));
  const givesTime = (call) => {
    const [, input] = call.match(/^(?:min|max|first|last)\w*\s*\((.*)\)$/is) ?? [];
    return input ? isOfTimes(input) : /^time_of_/i.test(call);
  };
  const firstFigure = columns.length - body.aggregates.length - (body.mark_gaps ? 1 : 0);
  return new Set([
    ...body.group_by.filter(isOfTimes).map(nameOf),
    ...(body.every ? ['window_start', 'window_end'] : []),
    ...body.aggregates.flatMap((call, at) => (givesTime(call) ? columns[firstFigure + at] : [])),
  ]);
}

const isTime = (value) => value != null && !Number.isNaN(timeOf(value));

function figureTable(result) {
  const { body, answer } = result;
  const [from, to] = endsOf(answer.range);
  const times = timeColumns(result);
  const items = answer.rows.slice(0, MOST_LISTED).map((row) => ({ values: new Map(Object.entries(row)) }));
  const window = ({ values }) => {
    const [start, end] = [timeOf(values.get('window_start')), timeOf(values.get('window_end'))];
    return [stretch(start, end), (start < from || end > to) && tag('corrected', 'only a part')];
  };
  const lacking = ({ values }) => (body.mark_gaps ? Number(values.get('missing')) : 0);
  const names = answer.columns.filter((name) => !(body.every && name === 'window_end'));
  const columns = valueColumns(names, items, true).map((column, at) => {
    if (body.every && names[at] === 'window_start') return { title: 'window', kind: 'data', cell: window };
    if (body.mark_gaps && names[at] === 'missing') return { ...column, title: 'missing, in seconds' };
    const time = (item) => (isTime(item.values.get(names[at])) ? moment(timeOf(item.values.get(names[at]))) : column.cell(item));
    return times.has(names[at]) ? { ...column, kind: 'data', cell: time } : column;
  });
  const remark = (item) => lacking(item) > 0 && tag('bad', `lacks ${duration(1000 * lacking(item))}`);
  return table('Figures', [...columns, { kind: 'rest', cell: remark }], items);
}

function download(result, dialect) {
  const { pipeline, answer: { columns, rows, range } } = result;
  const times = timeColumns(result);
  const line = (row) => columns.map((name) => (times.has(name) && isTime(row[name]) ? withOffset(timeOf(row[name])) : row[name]));
  const end = (time, open) => (time ? fieldTime(timeOf(time), zone()) : open);
  const name = [pipeline.name, end(range.from, 'first'), 'until', end(range.to, 'last'), zone()].join('_');
  saveCsv(name.replaceAll(':', '').replaceAll('/', '-'), [columns, ...rows.map(line)], dialect);
}

function verdict(body, rows) {
  if (body.require_gap_free) return tag('good', 'gap-free');
  if (!body.mark_gaps) return tag('open', 'not checked for gaps');
  const short = rows.filter(({ missing }) => missing > 0).length;
  return rows.length > 0 && (short ? tag('bad', `${number(short)} with gaps`) : tag('good', 'none with gaps'));
}

function figures(result) {
  const { body, answer: { rows, notes, range, as_of: asOf } } = result;
  return [
    rangeHeading(result, range),
    h('div', { class: 'pager' },
      h('span', {},
        counted(rows.length, 'row'),
        rows.length === Number(body.limit) && ', which is the limit',
        verdict(body, rows),
        asOf && h('span', { class: 'faint' }, ` Includes all that reached Kafka before ${toTheSecond(timeOf(asOf))}.`)),
      button('Download CSV', () => download(result, COMMAS), { disabled: !rows.length }),
      button('CSV with decimal commas', () => download(result, SEMICOLONS), { disabled: !rows.length })),
    notes.map((text) => h('p', { class: 'caution' }, inZone(text))),
    rows.length ? figureTable(result) : empty('Nothing matches', 'No row starts in this range and meets the conditions.'),
    rows.length > MOST_LISTED && note(`These are the first ${MOST_LISTED}. The download has all.`),
  ];
}

/** @param result the `pipeline`, the query's `body`, `answeredAt`, and the service's `answer` or its `refusal` */
export function queryResult(result) {
  const { pipeline, refusal } = result;
  if (!refusal) return figures(result);
  if (refusal.status === 400) return problem('The query has a mistake', inZone(refusal.message.replace(/^query:\d+: /gm, '')));
  if (refusal.body.reason !== 'holes') return problem('The guard gives no figure', inZone(refusal.message.replace(/^no figure: /, '')));
  return [
    rangeHeading(result, refusal.body.range),
    problem('The guard gives no figure', `${counted(refusal.body.series_count, 'series has', 'series have')} holes in the range.`),
    timeLine(pipeline, refusal.body),
  ];
}
