// Finds a pipeline's series, and shows their latest values and which have gone silent.
import { get, now, under } from './api.js';
import { button, check, empty, field, filters, heading, input, select, tag } from './controls.js';
import { h } from './dom.js';
import { age, counted, duration, iso, keyName, millis } from './format.js';
import { Region } from './live.js';
import { chosenPipeline, remember, seriesAddress } from './route.js';
import { table, valueColumns } from './table.js';
import { calendarName, moment, useZoneOf } from './time.js';
import { figureNames, windowsOf } from './windows.js';

const PAGE = 50;
const SILENCES = ['30s', '1m', '3m', '15m', '1h', '3h', '1d', '3d', '30d', '100d'];
const LONGEST_SEARCH = 4000;

/** Three rows' worth, so that a device that reports once for each row is not taken for silent. */
export const usualSilence = (pipeline) =>
  SILENCES.find((silence) => millis(silence) >= 3 * millis(pipeline.span ?? '5m')) ?? SILENCES.at(-1);

/** The service looks at only so many keys for one answer, so a search for rare ones goes on for a while. */
async function find(pipeline, parameters, page, signal) {
  const found = [];
  const began = performance.now();
  let next = page;
  do {
    const answer = await get(under(pipeline, 'latest'), { ...parameters, limit: PAGE - found.length, page: next }, signal);
    found.push(...windowsOf(pipeline, answer));
    next = answer.next;
  } while (next && found.length < PAGE && performance.now() - began < LONGEST_SEARCH);
  return { found, next };
}

const windowOf = ({ from, to, sent }) => from < to && [h('span', { class: 'data faint' }, calendarName(from, to) ?? moment(from), ' '), !sent && tag('open', 'open')];

function episodeOf({ from, to, open }) {
  if (!open && from === to) return h('span', { class: 'faint' }, 'none lately');
  return [h('span', { class: 'data faint' }, moment(from), ' '), open ? tag('open', 'open') : tag('good', `ended after ${duration(to - from)}`)];
}

function list(pipeline, found, silence) {
  const lastReading = (device) => {
    const since = now() - device.newest;
    return [h('span', { title: iso(device.newest) }, age(since)), since > silence && tag('bad', 'silent')];
  };
  return table('Devices', [
    { title: pipeline.key.join(' / ') || 'series', kind: 'data key', cell: ({ key }) => h('a', { href: seriesAddress(pipeline, key) }, keyName(key)) },
    { title: 'Last reading', kind: 'age', cell: lastReading },
    ...valueColumns(figureNames(pipeline, found), found),
    { title: pipeline.has_episodes ? 'Episode from' : pipeline.has_spans ? 'Window from' : '', kind: 'rest', cell: pipeline.has_episodes ? episodeOf : windowOf },
  ], found, (device) => (now() - device.newest > silence ? 'dim' : null));
}

function nothing({ prefix, only }, silence, isAll) {
  if (!isAll) return empty('None among the keys searched so far', 'Next goes on with the search.');
  const keys = prefix ? `key that starts with “${prefix}”` : 'key';
  if (only) return empty('Nothing is silent', `No ${keys} has been without a reading for ${duration(silence)}.`);
  return prefix ? empty(`There is no ${keys}`, 'Letter case matters.') : empty('No devices yet', 'This pipeline has not accepted a reading.');
}

export function devices(context) {
  const { pipelines, parameters, signal } = context;
  const first = chosenPipeline(context);
  const region = new Region(signal);

  /** @param pages where this page and those before it start */
  function show(chosen, pages, delay) {
    const pipeline = pipelines.find(({ name }) => name === chosen.pipeline);
    useZoneOf(pipeline);
    const silence = millis(chosen.silent || usualSilence(pipeline));
    const prefix = chosen.prefix || null;
    remember('devices', { pipeline: pipeline.name, prefix, silent: chosen.silent || null, only: chosen.only, page: pages.at(-1) });
    region.show(async (running) => {
      const to = chosen.only ? iso(now() - silence) : null;
      const { found, next } = await find(pipeline, { prefix, to }, pages.at(-1), running);
      return [
        found.length ? list(pipeline, found, silence) : nothing(chosen, silence, !next && !pages.length),
        h('div', { class: 'pager' },
          h('span', { class: 'faint' }, `${counted(found.length, 'series', 'series')}${next || pages.length ? ' on this page' : ''}. Silent after ${duration(silence)}.`),
          (next || pages.length > 0) && [
            button('Previous', () => show(chosen, pages.slice(0, -1)), { disabled: !pages.length }),
            button('Next', () => show(chosen, [...pages, next]), { disabled: !next }),
          ]),
      ];
    }, { every: 2000, delay });
  }

  const form = filters((chosen, changed) => show(chosen, [], changed === 'prefix' ? 200 : 0),
    field('Pipeline', select('pipeline', pipelines.map(({ name }) => name), first.name)),
    field('Key starts with', input('prefix', parameters.get('prefix'), { type: 'search', placeholder: 'Press / to search' }), 'wide'),
    field('Silent after', select('silent', [['', 'automatic'], ...SILENCES], parameters.get('silent') ?? '')),
    check('only', 'Only silent', parameters.has('only')));
  show(Object.fromEntries(new FormData(form)), parameters.getAll('page'));
  return [heading('Devices', 'The newest row of each series'), form, region.element];
}
