// The query form. It has an `input` event for every change.
import { button, check, field, input, select } from './controls.js';
import { h } from './dom.js';
import { visible } from './format.js';
import { rangeFields } from './query-range.js';
import { conditionsIn } from './query-text.js';

const OPS = ['eq', 'ne', 'lt', 'le', 'gt', 'ge', 'in', 'not_in', 'like', 'matches', 'exists', 'missing'];
const WINDOWS = ['15m', '1h', '1d', '1w', '1mo', '1y'];

const choices = (id, values) => h('datalist', { id }, values.map((value) => h('option', { value })));

function conditionRow({ field: name, op, value }) {
  const row = h('div', { class: 'filters' },
    field('Only rows where', input('field', name, { list: 'columns', placeholder: 'column' })),
    field('Test', select('op', OPS, op)),
    field('Value', input('value', value), 'wide'),
    button('Remove', () => {
      const form = row.closest('form');
      form.querySelector('.primary').focus();
      row.remove();
      form.dispatchEvent(new Event('input'));
    }));
  return row;
}

/** At most one of the two boxes is ticked. */
function gapFields(pipeline, values) {
  const marked = values.has('mark_gaps');
  if (!pipeline.guardable && !marked && !values.has('guard')) return null;
  const untickOther = ({ target, currentTarget }) => {
    if (target.checked) currentTarget.querySelectorAll(':checked').forEach((box) => (box.checked = box === target));
  };
  return h('div', { class: 'filters', oninput: untickOther },
    check('guard', 'No figure unless gap-free', values.has('guard') && !marked),
    check('mark_gaps', 'Mark gaps instead', marked),
    field('Expected interval', input('expected_interval', values.get('expected_interval'), { placeholder: pipeline.span ?? 'rows', size: 10 }), 'inline'));
}

/** @param columns as a query spells them */
export function queryForm(pipelines, pipeline, columns, values) {
  const text = (name, attributes) => input(name, values.get(name), attributes);
  const conditions = h('div', {}, conditionsIn(values).map(conditionRow));
  const add = () => conditions.appendChild(conditionRow({ field: '', op: 'eq', value: '' })).querySelector('input').focus();
  return h('form', { class: 'query panel' },
    choices('columns', columns),
    choices('windows', WINDOWS),
    h('div', { class: 'filters' },
      field('Pipeline', select('pipeline', pipelines.map(({ name }) => name), pipeline.name)),
      field('Figures', text('aggregates', { required: true, placeholder: 'sum(kwh), max(power), count()' }), 'wide'),
      field('For each', text('group_by', { list: 'columns', placeholder: 'one row for all' })),
      field('And every', text('every', { list: 'windows', placeholder: 'whole range', size: 13 }))),
    rangeFields(pipeline, values,
      field('Order by', text('order_by', { placeholder: 'a column, or: column desc' }), 'wide'),
      field('Limit', text('limit', { placeholder: 'none', size: 6 }))),
    gapFields(pipeline, values),
    conditions,
    h('div', { class: 'actions' },
      h('button', { class: 'primary' }, 'Run'),
      button('Add a condition', add),
      h('span', { class: 'faint' }, 'Columns: ', h('span', { class: 'data' }, visible(columns.join(', '))))));
}
