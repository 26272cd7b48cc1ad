// Key figures over a range: the form, and the result that it last gave.
import { get, now, post, under } from './api.js';
import { empty, heading } from './controls.js';
import { h, update } from './dom.js';
import { iso } from './format.js';
import { Region } from './live.js';
import { queryForm } from './query-form.js';
import { fieldTime } from './query-range.js';
import { queryResult } from './query-result.js';
import { nameOf, pathsIn, queryOf } from './query-text.js';
import { address, chosenPipeline, keyParameters, remember } from './route.js';
import { useZone } from './time.js';
import { plotsOf, windowsOf } from './windows.js';
import { DAY, isZone } from './zones.js';

const MOST_COLUMNS = 60;
const SUGGESTED_ROWS = 10;

/** A query to start from: a figure over the last rows of some series. */
async function suggestion(pipeline, latest, columns, signal) {
  const pathOf = (name) => columns.findLast((path) => nameOf(path) === name);
  const values = { aggregates: 'count()', group_by: pipeline.key.map((name) => pathOf(pipeline.own_columns[name])).filter(Boolean).join(', ') };
  if (!latest) return values;
  const plot = plotsOf(pipeline, [latest]).find(({ name }) => pathOf(name));
  // A sum of sliding windows counts each reading several times, and one of episodes' last positions means nothing.
  const adds = plot && !pipeline.every && (plot.bars || (!plot.origin && !pipeline.has_episodes));
  if (plot) values.aggregates = `${adds ? 'sum' : 'avg'}(${pathOf(plot.name)}), count()`;
  // The newest row may be open, which the guard would take for a hole.
  const range = pipeline.guardable
    ? { from: iso(latest.start - SUGGESTED_ROWS * (latest.end - latest.start)), to: iso(latest.start) }
    : { from: iso(latest.start - DAY) };
  const [first] = (await get(under(pipeline, 'rows'), { ...keyParameters(latest.key), ...range, limit: 1 }, signal)).about;
  if (!first) return values;
  const zone = isZone(pipeline.zone) ? pipeline.zone : 'UTC';
  return { ...values, zone, from: fieldTime(Date.parse(first.start), zone), ...(range.to && { to: fieldTime(latest.start, zone), guard: 'on' }) };
}

async function ask(pipeline, body, signal) {
  try {
    return { answer: await post(under(pipeline, 'query'), body, signal) };
  } catch (failure) {
    if (failure.status !== 400 && failure.status !== 409) throw failure;
    return { refusal: failure };
  }
}

/** Runs the form's query now and whenever it is submitted, and marks a result that the form no longer stands for. */
function connect(form, pipeline, { region, warning, signal }) {
  const entered = () => queryOf(new FormData(form), pipeline);
  let shown = null;

  function compare() {
    const differs = shown !== null && JSON.stringify(shown.body) !== JSON.stringify(entered());
    region.element.classList.toggle('outdated', differs);
    update(warning, differs && h('p', { class: 'caution' }, h('b', {}, 'The form has changed.'), ' What is below is from the earlier query, until Run gives a new result.'));
  }

  function present(result) {
    shown = result;
    if (result) useZone(result.body.zone);
    update(region.content, result && queryResult(result));
    compare();
  }

  function run() {
    const body = entered();
    region.show(async (running) => {
      try {
        const outcome = await ask(pipeline, body, running);
        running.throwIfAborted();
        present({ pipeline, body, answeredAt: now(), ...outcome });
      } catch (failure) {
        if (!running.aborted) present(null);
        throw failure;
      }
    });
  }

  form.oninput = compare;
  form.onsubmit = (event) => {
    event.preventDefault();
    const values = new FormData(form);
    // The address holds dates and their zone, which mean the same next month and under another config.
    values.delete('period');
    values.set('zone', entered().zone);
    remember('query', [...values].filter(([name, value]) => value || name === 'field' || name === 'value'));
    run();
  };
  // Drawing the view anew would lose what has been typed, and ask for other figures.
  addEventListener('zone', (event) => {
    event.preventDefault();
    if (shown) present(shown);
  }, { signal });
  run();
}

export function query(context) {
  const { parameters, signal } = context;
  const title = heading('Query', 'Key figures from a pipeline’s archive');
  const archived = context.pipelines.filter(({ retention }) => retention);
  if (!archived.length) {
    return [title, empty('No pipeline has an archive', 'Give one ', h('code', {}, 'archive: {retention: 400d}'), ', and its rows can be queried here.')];
  }
  const pipeline = chosenPipeline(context, archived[0]);
  const [top, warning, region] = [new Region(signal), h('div', { class: 'changed', role: 'status' }), new Region(signal)];

  top.show(async (running) => {
    const page = await get(under(pipeline, 'latest'), { limit: 1 }, running);
    const [latest] = windowsOf(pipeline, page);
    const columns = [...new Set([...pipeline.columns, ...pathsIn(page.rows[0] ?? {})])];
    const values = parameters.has('aggregates') ? parameters : new URLSearchParams(await suggestion(pipeline, latest, columns, running));
    const form = queryForm(archived, pipeline, columns.slice(0, MOST_COLUMNS), values);
    form.elements.pipeline.onchange = ({ target }) => (location.hash = address('query', { pipeline: target.value }));
    connect(form, pipeline, { region, warning, signal });
    return form;
  });
  return [title, top.element, warning, region.element];
}
