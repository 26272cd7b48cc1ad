// Reads the text of a search, which may be a key pasted just as it is listed.
import { QUOTED } from './format.js';

const WORD = new RegExp(String.raw`${QUOTED}(?!\S)|\S+`, 'g');
const FIELD = new RegExp(String.raw`(${QUOTED}|.+?)(?: / |\t|$)`, 'g');

/** What stands between the fields of a listed key, or for one that is null. */
const MARKS = new Set(['/', '–']);

function unquoted(text) {
  try {
    return text.startsWith('"') ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** The words of a search. What stands in quotes is one word. */
export const wordsOf = (text) => (text.match(WORD) ?? []).filter((word) => !MARKS.has(word)).map(unquoted);

/** The whole key that the text may be, as a heading or a row of the list has it. Null if it has too few fields or too many. */
export function keyOf(names, text) {
  const fields = names.length === 1 ? [text.trim()] : [...text.trim().matchAll(FIELD)].map(([, field]) => field);
  return fields.length === names.length ? Object.fromEntries(names.map((name, at) => [name, unquoted(fields[at])])) : null;
}
