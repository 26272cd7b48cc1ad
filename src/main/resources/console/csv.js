// Saves a table that the page holds. Asking the service for its CSV could give other figures than those on screen.
import { h } from './dom.js';
import { isNumber, visible } from './format.js';
import { json } from './table.js';

/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';

export const COMMAS = { separator: ',', decimalMark: '.' };

/** What a spreadsheet expects in German, French and many other languages. It could read 4494.968 as millions. */
export const SEMICOLONS = { separator: ';', decimalMark: ',' };

/** Text is guarded and quoted as the service's CsvLayout does it. */
function cell(value, { decimalMark }) {
  if (value == null) return '';
  if (isNumber(value)) return String(value).replace('.', decimalMark);
  const text = visible(typeof value === 'string' ? value : json(value)).replace(/^(?=\t|\s*[-=+@])/, "'");
  return /[,;"\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param lines the header and the rows, each a list of values */
export function saveCsv(name, lines, dialect) {
  // CSV readers skip an empty line.
  const texts = lines.map((line) => `${line.map((value) => cell(value, dialect)).join(dialect.separator) || '""'}\n`);
  const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, texts.join('')], { type: 'text/csv;charset=utf-8' }));
  h('a', { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
