// The ranges of a query that can be chosen by name.
import { now } from './api.js';
import { millis } from './format.js';
import { DAY, instantOf, wallClock } from './zones.js';

const WEEK = 7 * DAY;
const FIRST_MONDAY = 4 * DAY;

/** How far the pipeline's `offset` moves the start of each period. Its whole days move only a period that is made like its windows. */
function shiftsOf({ span, every, offset }) {
  const step = every ?? span ?? '1d';
  const [, months = 0, rest] = (offset ?? '').match(/^(?:(\d+)mo)?(.*)$/);
  const whole = millis(rest);
  const isMonthly = step.includes('mo');
  const isWeekly = !isMonthly && millis(step) % WEEK === 0;
  return { ofDay: whole % DAY, ofWeek: isWeekly ? whole : whole % DAY, ofMonth: isMonthly ? whole : whole % DAY, firstMonth: Number(months) };
}

/** Each starts where a window does, such as at 06:00 for a gas day, since the guard refuses a range that cuts a row. */
export function periods(pipeline, zone) {
  const { ofDay, ofWeek, ofMonth, firstMonth } = shiftsOf(pipeline);
  const wall = wallClock(now(), zone).getTime();
  const date = new Date(wall - ofMonth);
  const monthsSince1970 = 12 * (date.getUTCFullYear() - 1970) + date.getUTCMonth();
  // The start of the period that holds `at`, or of one so many periods later.
  const edge = (at, origin, size, count) => origin + size * (Math.floor((at - origin) / size) + count);
  const day = (count) => instantOf(edge(wall, ofDay, DAY, count), zone);
  const week = (count) => instantOf(edge(wall, FIRST_MONDAY + ofWeek, WEEK, count), zone);
  const month = (count) => instantOf(Date.UTC(1970, monthsSince1970 + count) + ofMonth, zone);
  const year = (count) => month(edge(monthsSince1970, firstMonth, 12, count) - monthsSince1970);
  return new Map([
    ['today', [day(0), day(1)]],
    ['yesterday', [day(-1), day(0)]],
    ['this week', [week(0), week(1)]],
    ['last week', [week(-1), week(0)]],
    ['this month', [month(0), month(1)]],
    ['this month before today', [month(0), day(0)]],
    ['last month', [month(-1), month(0)]],
    ['this year', [year(0), year(1)]],
    ['last year', [year(-1), year(0)]],
  ].filter(([, [from, to]]) => from < to));
}
