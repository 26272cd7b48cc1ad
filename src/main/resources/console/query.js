// Key figures over a range: a table and its CSV, or the guard's refusal.
import { call, get, post, under } from './api.js';
import { button, empty, heading, note, problem, tag } from './controls.js';
import { h, update } from './dom.js';
import { counted, iso } from './format.js';
import { timeLine } from './holes.js';
import { Region } from './live.js';
import { queryForm, queryOf } from './query-form.js';
import { address, chosenPipeline, keyParameters, remember } from './route.js';
import { rowTable } from './table.js';
import { moment } from './time.js';
import { plotsOf, windowsOf } from './windows.js';

const MOST_LISTED = 1000;
const MOST_COLUMNS = 60;
const SUGGESTED_ROWS = 10;

/** A query to start from: a figure over the last whole rows of some series. */
async function suggestion(pipeline, latest, signal) {
  const values = new URLSearchParams({ aggregates: 'count()', group_by: pipeline.key.map((name) => pipeline.own_columns[name]).filter(Boolean).join(', ') });
  if (!latest) return values;
  const [plot] = plotsOf(pipeline, [latest]);
  if (plot) values.set('aggregates', `${plot.bars || !plot.origin ? 'sum' : 'avg'}(${plot.name}), count()`);
  if (!pipeline.has_spans) return values;
  const range = { from: iso(latest.start - SUGGESTED_ROWS * (latest.end - latest.start)), to: iso(latest.start) };
  const [first] = (await get(under(pipeline, 'rows'), { ...keyParameters(latest.key), ...range, limit: 1 }, signal)).about;
  return first ? new URLSearchParams({ ...Object.fromEntries(values), from: first.start, to: range.to, guard: 'on' }) : values;
}

/** The service writes the CSV, just as the command line does. */
async function download(pipeline, body, signal) {
  const text = await call(under(pipeline, 'query'), { signal, body, accept: 'text/csv' });
  const href = URL.createObjectURL(new Blob([text], { type: 'text/csv' }));
  h('a', { href, download: `${pipeline.name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function figures(pipeline, body, answer, signal) {
  const { rows, columns, notes, as_of: asOf } = answer;
  const save = ({ target }) => {
    const trouble = target.parentElement.nextElementSibling;
    download(pipeline, body, signal).then(() => update(trouble), (failure) => update(trouble, problem('No download', failure.message)));
  };
  return [
    h('div', { class: 'pager' },
      h('span', {},
        counted(rows.length, 'row'),
        body.require_gap_free ? tag('good', 'gap-free') : tag('open', body.mark_gaps ? 'gaps marked' : 'not checked for gaps'),
        asOf && h('span', { class: 'faint' }, ` Includes all that reached Kafka before ${moment(Date.parse(asOf)).slice(0, 19)}.`)),
      button('Download CSV', save, { disabled: !rows.length })),
    h('div'),
    notes.map((text) => h('p', { class: 'caution' }, text)),
    rows.length ? rowTable('Figures', rows.slice(0, MOST_LISTED), columns) : empty('Nothing matches', 'No row starts in this range and meets the conditions.'),
    rows.length > MOST_LISTED && note(`These are the first ${MOST_LISTED}. The download has all.`),
  ];
}

async function run(pipeline, body, signal) {
  try {
    return figures(pipeline, body, await post(under(pipeline, 'query'), body, signal), signal);
  } catch (failure) {
    if (failure.status === 400) return problem('The query has a mistake', failure.message.replace(/^query:\d+: /gm, ''));
    if (failure.status !== 409) throw failure;
    if (failure.body.reason !== 'holes') return problem('The guard gives no figure', failure.message.replace(/^no figure: /, ''));
    const short = counted(failure.body.series_count, 'series has', 'series have');
    return [problem('The guard gives no figure', `${short} holes in the range.`), timeLine(pipeline, failure.body)];
  }
}

export function query(context) {
  const { parameters, signal } = context;
  const title = heading('Query', 'Key figures from a pipeline’s archive');
  const archived = context.pipelines.filter(({ retention }) => retention);
  if (!archived.length) {
    return [title, empty('No pipeline has an archive', 'Give one ', h('code', {}, 'archive: {retention: 400d}'), ', and its rows can be queried here.')];
  }
  const pipeline = chosenPipeline(context, archived[0]);
  const [top, result] = [new Region(signal), new Region(signal)];
  const show = (values) => result.show((running) => run(pipeline, queryOf(values), running));

  top.show(async (running) => {
    const [latest] = windowsOf(pipeline, await get(under(pipeline, 'latest'), { limit: 1 }, running));
    const values = parameters.has('aggregates') ? parameters : await suggestion(pipeline, latest, running);
    const columns = [...new Set([...pipeline.columns, ...(latest?.values.keys() ?? [])])].slice(0, MOST_COLUMNS);
    const form = queryForm(archived, pipeline, columns, values);
    form.elements.pipeline.onchange = ({ target }) => (location.hash = address('query', { pipeline: target.value }));
    form.onsubmit = (event) => {
      event.preventDefault();
      const entered = new FormData(form);
      remember('query', [...entered].filter(([name, value]) => value || name === 'field' || name === 'value'));
      show(entered);
    };
    show(values);
    return form;
  });
  return [title, top.element, result.element];
}
