// Times as people read them. A page shows all its times in one zone: its pipeline's, or UTC if the user prefers that.
import { h } from './dom.js';
import { DAY, isRepeated, isZone, midnight, monthStart, offsetName, readTime, wallClock, writeTime } from './zones.js';

const STORED = 'weir.utc';
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

const choice = document.getElementById('zone');

let prefersUtc = localStorage.getItem(STORED) !== null;
let pageZone = 'UTC';

/** The zone in which times are shown. */
export const zone = () => (prefersUtc ? 'UTC' : pageZone);

/** Makes this the page's zone, if the browser knows it. */
export function useZone(name) {
  pageZone = isZone(name) ? name : 'UTC';
  choice.replaceChildren(...[...new Set([pageZone, 'UTC'])].map((value) => h('option', { value, selected: value === zone() }, value)));
}

/** Pipelines whose zones differ are shown in UTC. */
export const useZoneOf = (...pipelines) => useZone(pipelines.every((one) => one.zone === pipelines[0].zone) && pipelines[0]?.zone);

/** @param redraw is called after a choice, unless the view has handled the event `zone` by preventing its default */
export function offerZones(redraw) {
  choice.onchange = () => {
    prefersUtc = choice.value === 'UTC';
    if (prefersUtc) localStorage.setItem(STORED, 'on');
    else localStorage.removeItem(STORED);
    if (dispatchEvent(new Event('zone', { cancelable: true }))) redraw();
  };
}

/** In the hour that the clocks repeat, it also has the offset. */
export function moment(time, where = zone()) {
  const text = wallClock(time, where).toISOString().replace('T', ' ').replace(/(\.000)?Z/, '');
  return isRepeated(time, where) ? `${text} ${offsetName(time, where)}` : text;
}

export const toTheSecond = (time) => moment(1000 * Math.floor(time / 1000));

/** The name of a stretch of whole days, and null for any other. */
export function calendarName(from, to, where = zone()) {
  if (to <= from || midnight(from, where) !== from || midnight(to, where) !== to) return null;
  const [first, last] = [wallClock(from, where), wallClock(to - 1, where)];
  const month = (wall) => `${MONTHS[wall.getUTCMonth()]} ${wall.getUTCFullYear()}`;
  const day = (wall) => `${wall.getUTCDate()} ${month(wall)}`;
  if (monthStart(from, where) === from && monthStart(from, where, 1) === to) return month(first);
  if (monthStart(from, where, -first.getUTCMonth()) === from && monthStart(from, where, 12) === to) return `The year ${first.getUTCFullYear()}`;
  const days = Math.round((to - from) / DAY);
  // The count says that the last day is included.
  return days === 1 ? `${WEEKDAYS[first.getUTCDay()]} ${day(first)}` : `${day(first)} – ${day(last)} (${days} days)`;
}

function clockTimes(from, to, where) {
  const [start, end] = [moment(from, where), moment(to, where)];
  return `${start} – ${start.slice(0, 10) === end.slice(0, 10) ? end.slice(11) : end}`;
}

export const stretch = (from, to, where = zone()) => calendarName(from, to, where) ?? clockTimes(from, to, where);

/** For a field in which a time can be typed. */
export const wallTime = (time) => writeTime(time, zone());

export const typedTime = (text) => readTime(text, zone());

/** An address is shared, so it must not depend on its reader's choice of UTC. */
export const addressTime = (text) => readTime(text, pageZone);
