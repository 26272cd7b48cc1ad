// Reads what is typed into the query form, and spells columns so that the service reads them back.
import { QUOTED } from './format.js';

/** An apostrophe opens a quote only where an argument starts, as in the service. */
const TOKEN = new RegExp(String.raw`${QUOTED}|(?<=[(,[]\s*)'[^']*'|[^]`, 'g');

/** A value may have a lone quote or bracket, as in `5" pipe`. */
const VALUE = new RegExp(String.raw`\s*${QUOTED}\s*(?=,|$)|(?:\([^()]*\)|[^,])+`, 'g');

const tidy = (texts) => texts.map((text) => text.trim()).filter(Boolean);

/** Splits a list of calls or columns at the commas that are not in brackets or quotes. */
function items(text) {
  const found = [''];
  let depth = 0;
  for (const token of text?.match(TOKEN) ?? []) {
    if (token === '(' || token === '[') depth++;
    if (token === ')' || token === ']') depth--;
    if (token === ',' && depth <= 0) found.push('');
    else found[found.length - 1] += token;
  }
  return tidy(found);
}

function unquote(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text.slice(1, -1);
  }
}

/** The service refuses curly quotes in a call, taking them for a word processor's. */
const quote = (name) => JSON.stringify(name).replace(/[‘’‚“”„]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);

/** How a query spells each column of the row. */
export const pathsIn = (row) =>
  Object.entries(row).flatMap(([name, value]) => {
    const step = /^[\p{L}\p{Nd}_-]+$/u.test(name) ? name : quote(name);
    const members = value && typeof value === 'object' && !Array.isArray(value) ? pathsIn(value) : [];
    return members.length ? members.map((member) => `${step}.${member}`) : step;
  });

/** The name that a table gives the column with this path. */
export const nameOf = (path) => path.replace(new RegExp(QUOTED, 'g'), unquote);

/** A number or a boolean if it looks like one, and text if it is in quotes. */
function datum(text) {
  if (/^(-?(0|[1-9]\d*)(\.\d+)?|true|false)$/.test(text)) return JSON.rawJSON?.(text) ?? JSON.parse(text);
  return text.replace(/^"(.*)"$/s, '$1');
}

export function conditionsIn(values) {
  const [ops, given] = [values.getAll('op'), values.getAll('value')];
  return values.getAll('field').map((field, at) => ({ field, op: ops[at] ?? 'eq', value: given[at] ?? '' }));
}

function condition({ field, op, value }) {
  if (op === 'exists' || op === 'missing') return { field, op };
  if (op === 'like' || op === 'matches') return { field, op, value };
  return { field, op, value: op.endsWith('in') ? tidy(value.match(VALUE) ?? []).map(datum) : datum(value.trim()) };
}

/** A result's columns are names and not paths, so the service takes no quotes around them. */
const sortKey = (text) => text.replace(new RegExp(`^${QUOTED}(?=\\s|$)`), unquote);

/** The query that the form's values stand for. */
export function queryOf(values, pipeline) {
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
    zone: given('zone') ?? pipeline.zone,
    order_by: items(values.get('order_by')).map(sortKey),
    limit: given('limit'),
    require_gap_free: guarded,
    mark_gaps: marked,
    expected_interval: guarded || marked ? given('expected_interval') : undefined,
  };
}
