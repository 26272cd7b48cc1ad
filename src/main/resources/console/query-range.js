// The fields of the query form that choose its range.
import { field, input, select } from './controls.js';
import { h, update } from './dom.js';
import { periods } from './periods.js';
import { isZone, readTime, wallClock, writeTime } from './zones.js';

/** Midnight is left out. */
export const fieldTime = (time, zone) => writeTime(time, zone).replace(/T00:00$/, '');

/** Whether the text is an instant by itself, and not the one that the zone's clocks would give. */
function overrules(text, zone) {
  const local = text.replace(/(?<=:\d\d(\.\d+)?)\s*(Z|[-+]\d\d(:?\d\d)?)$/i, '');
  if (local === text) return /^\d{9,}$/.test(text);
  const time = readTime(text, zone);
  return Number.isNaN(time) || wallClock(time, zone).getTime() !== readTime(local, 'UTC');
}

/** @param more controls for the same line */
export function rangeFields(pipeline, values, ...more) {
  const from = input('from', values.get('from'), { placeholder: '2026-07-01', size: 22 });
  const to = input('to', values.get('to'), { placeholder: '2026-08-01T06:00', size: 22 });
  const zone = input('zone', values.get('zone') || pipeline.zone, { placeholder: pipeline.zone, list: 'zones', size: 18 });
  const chosenZone = () => [zone.value.trim(), pipeline.zone, 'UTC'].find(isZone);
  const period = select('period', [['', 'as typed'], ...periods(pipeline, chosenZone()).keys()], '');
  const remark = h('div', { role: 'status' });

  function follow({ target }) {
    const where = chosenZone();
    const named = periods(pipeline, where);
    if (target === period && named.has(period.value)) {
      [from.value, to.value] = named.get(period.value).map((time) => fieldTime(time, where));
    } else if (target !== period) {
      const ends = String([from, to].map(({ value }) => readTime(value, where)));
      period.value = [period.value, ...named.keys()].find((name) => String(named.get(name)) === ends) ?? '';
    }
    const fixed = [from, to].map(({ value }) => value.trim()).filter((text) => overrules(text, where));
    update(remark, fixed.map((text) =>
      h('p', { class: 'caution' }, `${text} is not read in ${where}, because it has an offset of its own or counts from 1970. Write only the date and time to use the zone.`)));
  }

  follow({});
  return h('div', { oninput: follow },
    h('datalist', { id: 'zones' }, [...new Set([pipeline.zone, 'UTC', ...Intl.supportedValuesOf('timeZone')])].map((value) => h('option', { value }))),
    h('div', { class: 'filters' }, field('Period', period), field('From', from), field('To, not included', to), field('Zone', zone), more),
    remark);
}
