// Reads rows from the service, across its pages.
import { get, under } from './api.js';
import { iso } from './format.js';
import { keyParameters } from './route.js';
import { windowsOf } from './windows.js';

const LARGEST_PAGE = 10_000;
const LONGEST_SEARCH = 5000;

/** Up to `most` rows, in the service's order. They are `cut` if there may be more. */
export async function readRows(pipeline, resource, { key = {}, range = {}, most, ...parameters }, signal) {
  const fields = Object.entries(key);
  // A key field that is null cannot be asked for, so an answer may hold other series too.
  const isExact = fields.every(([, value]) => value !== null);
  const ends = Object.fromEntries(Object.entries(range).map(([end, time]) => [end, iso(time)]));
  const began = performance.now();
  const windows = [];
  let answer = {};
  let asOf = Infinity;
  do {
    const limit = isExact ? Math.min(most - windows.length, LARGEST_PAGE) : LARGEST_PAGE;
    answer = await get(under(pipeline, resource), { ...keyParameters(key), ...ends, ...parameters, limit, page: answer.next }, signal);
    windows.push(...windowsOf(pipeline, answer).filter((window) => fields.every(([name, value]) => window.key[name] === value)));
    asOf = Math.min(asOf, answer.as_of ? Date.parse(answer.as_of) : -Infinity);
  } while (answer.next && windows.length < most && performance.now() - began < LONGEST_SEARCH);
  return { windows: windows.slice(0, most), cut: answer.next !== null || windows.length > most, asOf };
}
