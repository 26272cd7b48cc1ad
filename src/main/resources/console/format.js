// Numbers, lengths of time and keys as people read them. Times and their lengths are milliseconds.

const UNITS = { y: 31_536_000_000, mo: 2_592_000_000, w: 604_800_000, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const WHOLE = new Intl.NumberFormat('en-US');
const FRACTION = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2, maximumSignificantDigits: 4, roundingPriority: 'morePrecision' });

export const isNumber = (value) => typeof value === 'number' || typeof value === 'bigint';

export function number(value) {
  if (typeof value === 'bigint') return WHOLE.format(value);
  const size = Math.abs(value);
  return size >= 1e21 || (size > 0 && size < 1e-6) ? value.toExponential(3) : FRACTION.format(value);
}

export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

/** Of a duration as weir writes it, such as 1h30m. Months and years are approximate. */
export function millis(text) {
  const parts = [...(text ?? '').matchAll(/(\d+)(mo|ms|[ywdhms])/g)];
  return parts.reduce((sum, [, count, unit]) => sum + count * UNITS[unit], 0);
}

/** In its two largest units. */
export function duration(length) {
  if (length < 1000) return `${Math.round(length)}ms`;
  const units = ['d', 'h', 'm', 's'];
  const [large, small] = units.slice(units.findIndex((unit) => length >= UNITS[unit]));
  const rest = small && length < 10 * UNITS.d ? Math.floor((length % UNITS[large]) / UNITS[small]) : 0;
  return `${number(Math.floor(length / UNITS[large]))}${large}${rest ? ` ${rest}${small}` : ''}`;
}

export function age(length) {
  if (Math.abs(length) < 1000) return 'just now';
  return length < 0 ? `${duration(-length)} ahead` : `${duration(length)} ago`;
}

export const iso = (time) => new Date(time).toISOString().replace('.000Z', 'Z');

/** Spells out the characters that are invisible or would reorder the text around them. */
export const visible = (text) =>
  text.replace(/[^\P{Cc}\n\t]|[\u2028-\u202e\u2066-\u2069]/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The pattern of a text in double quotes, with escapes as in JSON. */
export const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;

const quoted = (text) => visible(JSON.stringify(text));

/** The value of a key field, in quotes if it would otherwise look like another. */
export const keyField = (text) => (/^\/?$|^\s|\s$|\s\s|(^|\s)"|[\n\t]/.test(text) || text === '–' || visible(text) !== text ? quoted(text) : text);

export function keyName(key) {
  const fields = Object.values(key).filter((text) => text !== null);
  const name = (text) => (fields.length > 1 && /(^| )\/( |$)/.test(text) ? quoted(text) : keyField(text));
  return fields.length ? fields.map(name).join(' / ') : 'all messages';
}
