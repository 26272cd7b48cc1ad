// Rows as tables.
import { h } from './dom.js';
import { isNumber, keyField, number, visible } from './format.js';
import { moment } from './time.js';

const LONGEST_CELL = 120;
const MOST_COLUMNS = 60;
const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[-+]\d\d:\d\d)$/;

/** A row as a map, with the members of objects under dotted names. */
export function flatten(row, prefix = '', flat = new Map()) {
  for (const [name, value] of Object.entries(row)) {
    if (value && typeof value === 'object' && !Array.isArray(value) && Object.keys(value).length) {
      flatten(value, `${prefix}${name}.`, flat);
    } else {
      let free = prefix + name;
      while (flat.has(free)) free += '_';
      flat.set(free, value);
    }
  }
  return flat;
}

/** The names that any of the flat rows has. */
export const namesIn = (rows) => [...new Set(rows.flatMap((row) => [...row.keys()]))];

export const json = (value) => JSON.stringify(value, (name, inner) => (typeof inner === 'bigint' ? JSON.rawJSON(inner) : inner));

/** @param exact whether a number shows all its digits, and a time is as the row has it */
export function cell(value, exact = false) {
  if (value == null) return h('span', { class: 'faint', title: 'null' }, '–');
  if (isNumber(value)) return exact ? String(value) : h('span', { title: String(value) }, number(value));
  const time = !exact && typeof value === 'string' && INSTANT.test(value) ? Date.parse(value) : NaN;
  if (!Number.isNaN(time)) return h('time', { datetime: value, title: value }, moment(time));
  const text = visible(typeof value === 'string' ? value : json(value));
  return text.length > LONGEST_CELL ? h('span', { title: text.slice(0, 4000) }, `${text.slice(0, LONGEST_CELL)}…`) : text;
}

/** A key field is shown whole and as it is written, also where it looks like a time. */
export const keyCell = (text) => (text === null ? cell(null) : keyField(text));

/** Columns for those names, of items that each have a flat row as their `values`. */
export function valueColumns(names, items, exact = false) {
  const columns = names.slice(0, MOST_COLUMNS).map((name) => ({
    title: visible(name),
    kind: items.some((item) => isNumber(item.values.get(name))) ? 'data number' : 'data',
    cell: (item) => cell(item.values.get(name), exact),
  }));
  const more = names.length - columns.length;
  return more ? [...columns, { title: `${more} more columns`, cell: () => '…' }] : columns;
}

/** @param columns each with a `title`, a function that makes its `cell`, and perhaps a `kind` */
export function table(label, columns, items, kindOf = () => null) {
  return h('div', { class: 'sheet', tabindex: 0, role: 'region', 'aria-label': label },
    h('table', {},
      h('thead', {}, h('tr', {}, columns.map((column) => h('th', { scope: 'col', class: column.kind }, column.title)))),
      h('tbody', {}, items.map((item) =>
        h('tr', { class: kindOf(item) }, columns.map((column) => h('td', { class: column.kind }, column.cell(item))))))));
}

/** Rows just as the service gave them. */
export function rowTable(label, rows, names) {
  const items = rows.map((row) => ({ values: names ? new Map(Object.entries(row)) : flatten(row) }));
  const columns = valueColumns(names ?? namesIn(items.map((item) => item.values)), items, true);
  return table(label, [...columns, { kind: 'rest', cell: () => null }], items);
}
