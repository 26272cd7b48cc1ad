// The query form, and the query that its values stand for.
import { button, check, field, input, select } from './controls.js';
import { h } from './dom.js';
import { visible } from './format.js';

const OPS = ['eq', 'ne', 'lt', 'le', 'gt', 'ge', 'in', 'not_in', 'like', 'matches', 'exists', 'missing'];

/** Splits at the commas that are not in brackets or quotes. */
const items = (text) => (text?.match(/(?:"[^"]*"|\([^)]*\)|[^,])+/g) ?? []).map((item) => item.trim()).filter(Boolean);

/** A number or a boolean if it looks like one, and text if it is in quotes. */
function datum(text) {
  if (/^(-?(0|[1-9]\d*)(\.\d+)?|true|false)$/.test(text)) return JSON.rawJSON?.(text) ?? JSON.parse(text);
  return text.replace(/^"(.*)"$/s, '$1');
}

function conditionsIn(values) {
  const [ops, given] = [values.getAll('op'), values.getAll('value')];
  return values.getAll('field').map((name, at) => ({ field: name, op: ops[at] ?? 'eq', value: given[at] ?? '' }));
}

function condition({ field: name, op, value }) {
  if (op === 'exists' || op === 'missing') return { field: name, op };
  if (op === 'like' || op === 'matches') return { field: name, op, value };
  return { field: name, op, value: op.endsWith('in') ? items(value).map(datum) : datum(value.trim()) };
}

/** @param values of the form, or of an address */
export function queryOf(values) {
  const given = (name) => values.get(name)?.trim() || undefined;
  const marked = values.has('mark_gaps');
  const guarded = values.has('guard') && !marked;
  return {
    aggregates: items(values.get('aggregates')),
    group_by: items(values.get('group_by')),
    every: given('every'),
    filter: conditionsIn(values).filter((one) => one.field.trim()).map(condition),
    from: given('from'),
    to: given('to'),
    zone: given('zone'),
    order_by: items(values.get('order_by')),
    limit: given('limit'),
    require_gap_free: guarded,
    mark_gaps: marked,
    expected_interval: guarded ? given('expected_interval') : undefined,
  };
}

function conditionRow({ field: name, op, value }) {
  const row = h('div', { class: 'filters' },
    field('Only rows where', input('field', name, { list: 'columns', placeholder: 'column' })),
    field('Test', select('op', OPS, op)),
    field('Value', input('value', value), 'wide'),
    button('Remove', () => {
      row.closest('form').querySelector('.primary').focus();
      row.remove();
    }));
  return row;
}

export function queryForm(pipelines, pipeline, columns, values) {
  const text = (name, attributes) => input(name, values.get(name), attributes);
  const conditions = h('div', {}, conditionsIn(values).map(conditionRow));
  const add = () => conditions.appendChild(conditionRow({ field: '', op: 'eq', value: '' })).querySelector('input').focus();
  return h('form', { class: 'query panel' },
    h('datalist', { id: 'columns' }, columns.map((value) => h('option', { value }))),
    h('div', { class: 'filters' },
      field('Pipeline', select('pipeline', pipelines.map(({ name }) => name), pipeline.name)),
      field('Figures', text('aggregates', { required: true, placeholder: 'sum(kwh), max(power), count()' }), 'wide'),
      field('For each', text('group_by', { list: 'columns', placeholder: 'one row for all' })),
      field('And every', text('every', { placeholder: '1d', size: 6 })),
      field('Order by', text('order_by', { placeholder: 'kwh desc', size: 12 })),
      field('Limit', text('limit', { placeholder: 'none', size: 6 }))),
    h('div', { class: 'filters' },
      field('From', text('from', { placeholder: '2026-07-01T00:00', size: 22 })),
      field('To, not included', text('to', { placeholder: '2026-08-01T00:00', size: 22 })),
      field('Their zone', text('zone', { placeholder: 'UTC', size: 14 })),
      field('Expected interval', text('expected_interval', { placeholder: pipeline.span ?? 'rows', size: 10 })),
      check('guard', 'No figure unless gap-free', values.has('guard')),
      check('mark_gaps', 'Mark gaps instead', values.has('mark_gaps'))),
    conditions,
    h('div', { class: 'actions' },
      h('button', { class: 'primary' }, 'Run'),
      button('Add a condition', add),
      h('span', { class: 'faint' }, 'Columns: ', h('span', { class: 'data' }, visible(columns.join(', '))))));
}
