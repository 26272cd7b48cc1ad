// Clocks and calendars of time zones. Nothing here depends on the browser's own zone.

export const DAY = 86_400_000;
const WRITTEN = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d?):(\d\d)(:\d\d(?:\.\d+)?)?\s*?(Z|[-+ ]\d\d:?\d\d)?)?$/i;

const formats = new Map();

function formatIn(zone) {
  if (!formats.has(zone)) formats.set(zone, new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' }));
  return formats.get(zone);
}

export function isZone(name) {
  try {
    return Boolean(name && formatIn(name));
  } catch {
    return false;
  }
}

/** Such as +02:00. */
export const offsetName = (time, zone) => formatIn(zone).format(time).split('GMT')[1].replace('−', '-') || '+00:00';

function offsetAt(time, zone) {
  if (zone === 'UTC') return 0;
  const name = offsetName(time, zone);
  const [hours, minutes, seconds = 0] = name.slice(1).split(':').map(Number);
  return (name[0] === '-' ? -1000 : 1000) * (3600 * hours + 60 * minutes + seconds);
}

/** A date whose UTC fields are what the zone's clocks show at that time. */
export const wallClock = (time, zone) => new Date(time + offsetAt(time, zone));

/** The times at which the zone's clocks show this: none if they skip it, and two if they repeat it. */
function instantsOf(wall, zone) {
  const offsets = new Set([wall - DAY, wall + DAY].map((time) => offsetAt(time, zone)));
  return [...offsets].map((offset) => wall - offset).filter((time) => time + offsetAt(time, zone) === wall);
}

/** As in the service, a repeated time is the earlier one, and a skipped one moves on by the length of the skip. */
export const instantOf = (wall, zone) => instantsOf(wall, zone)[0] ?? wall - offsetAt(wall - DAY, zone);

export const isRepeated = (time, zone) => instantsOf(wallClock(time, zone).getTime(), zone).length > 1;

/** The start of the day that holds the time. */
export const midnight = (time, zone) => instantOf(wallClock(time, zone).setUTCHours(0, 0, 0, 0), zone);

/** The start of the month that holds the time, or of one so many months later. */
export function monthStart(time, zone, months = 0) {
  const wall = wallClock(time, zone);
  return instantOf(Date.UTC(wall.getUTCFullYear(), wall.getUTCMonth() + months), zone);
}

/** Reads an ISO date or time, which is in the zone unless it has an offset. Anything else is NaN. */
export function readTime(text, zone) {
  const [, day, hours = '0', minutes = '00', seconds = '', offset] = text?.trim().match(WRITTEN) ?? [];
  // Date.parse takes 30 February for a day in March.
  if (!day || !new Date(day).toJSON()?.startsWith(day)) return NaN;
  // In an address, a plus that was not escaped arrives as a space.
  const suffix = offset?.toUpperCase().replace(' ', '+').replace(/(\d\d)(\d\d)/, '$1:$2');
  const time = Date.parse(`${day}T${hours.padStart(2, '0')}:${minutes}${seconds}${suffix ?? 'Z'}`);
  return offset || Number.isNaN(time) ? time : instantOf(time, zone);
}

/** The shortest text that `readTime` reads as this time. */
export function writeTime(time, zone) {
  const text = wallClock(time, zone).toISOString().replace(/(:00)?\.000Z$|Z$/, '');
  return isRepeated(time, zone) ? text + offsetName(time, zone) : text;
}
