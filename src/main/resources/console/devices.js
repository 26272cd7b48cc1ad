// Finds a pipeline's series, and shows their latest values and which have gone silent.
import { get, now, under } from './api.js';
import { button, check, empty, field, filters, heading, input, select, tag } from './controls.js';
import { h } from './dom.js';
import { counted, duration, iso, keyName, millis, visible } from './format.js';
import { Region } from './live.js';
import { chosenPipeline, keyParameters, remember, seriesAddress } from './route.js';
import { keyOf, wordsOf } from './search.js';
import { isSilent, knowsSilence, newestTime, newestTitle, SILENCES, silentBefore, usualSilence } from './silence.js';
import { keyCell, table, valueColumns } from './table.js';
import { calendarName, moment, toTheSecond, useZoneOf } from './time.js';
import { figureNames, windowsOf } from './windows.js';

const PAGE = 50;
const LONGEST_SEARCH = 4000;
const BEHIND_AFTER = 30_000;

const latest = (pipeline, parameters, signal) => get(under(pipeline, 'latest'), parameters, signal);

/** The service looks at only so many keys for one answer, so a search for rare ones goes on for a while. */
async function find(pipeline, parameters, page, signal) {
  const found = [];
  const began = performance.now();
  let answer = { next: page };
  do {
    answer = await latest(pipeline, [...parameters, ['limit', PAGE - found.length], ['page', answer.next]], signal);
    found.push(...windowsOf(pipeline, answer));
  } while (answer.next && found.length < PAGE && performance.now() - began < LONGEST_SEARCH);
  return { found, next: answer.next, asOf: Date.parse(answer.as_of) };
}

/** The series whose whole key the text is. Among very many it would otherwise be found late, or on a later page. */
async function exactly(pipeline, text, signal) {
  const key = keyOf(pipeline.key, text);
  return key ? windowsOf(pipeline, await latest(pipeline, keyParameters(key), signal)) : [];
}

/** The service reads the name of a key field as that field, so a pipeline with one called `search` is searched by prefix. */
function keyFilter(pipeline, { match, text }) {
  if (!text || !pipeline.key.length) return [];
  const isSearch = match === 'search' && !pipeline.key.includes('search');
  return isSearch ? wordsOf(text).map((word) => ['search', word]) : [['prefix', text]];
}

async function load(pipeline, chosen, silence, page, signal) {
  const to = chosen.only && knowsSilence(pipeline) ? iso(silentBefore(pipeline, silence)) : null;
  const exact = chosen.text && chosen.match === 'search' ? await exactly(pipeline, chosen.text, signal) : [];
  const result = await find(pipeline, [...keyFilter(pipeline, chosen), ['to', to]], page, signal);
  const names = new Set(exact.map(({ key }) => JSON.stringify(key)));
  const all = [...(page ? [] : exact), ...result.found.filter(({ key }) => !names.has(JSON.stringify(key)))];
  return { ...result, found: all.filter((device) => !chosen.only || isSilent(pipeline, device, silence)) };
}

const windowCell = ({ from, to, sent }) => from < to && [h('span', { class: 'data faint' }, calendarName(from, to) ?? moment(from), ' '), !sent && tag('open', 'open')];

function episodeCell({ from, to, open }) {
  if (!open && from === to) return h('span', { class: 'faint' }, 'none lately');
  return [h('span', { class: 'data faint' }, moment(from), ' '), open ? tag('open', 'open') : tag('good', `ended after ${duration(to - from)}`)];
}

const doubts = ({ estimated, short }) => [estimated && tag('estimated', 'estimated'), short && tag('bad', 'partly covered')];

/** Each field leads to the series. Only the first is in the Tab order, and is read out as the whole key. */
function keyColumns(pipeline) {
  const link = (key, text, at) =>
    h('a', { href: seriesAddress(pipeline, key), ...(at ? { tabindex: -1 } : { 'aria-label': keyName(key) }) }, text);
  if (!pipeline.key.length) return [{ title: 'series', kind: 'data key', cell: ({ key }) => link(key, keyName(key), 0) }];
  return pipeline.key.map((name, at) => ({
    title: visible(name),
    kind: 'data key',
    cell: ({ key }) => link(key, keyCell(key[name]), at),
  }));
}

function list(pipeline, found, silence) {
  const [title, span] = pipeline.has_episodes ? ['Episode from', episodeCell] : [pipeline.has_spans ? 'Window from' : '', windowCell];
  return table('Devices', [
    ...keyColumns(pipeline),
    { title: newestTitle(pipeline), kind: 'age', cell: (device) => newestTime(pipeline, device, silence) },
    ...valueColumns(figureNames(pipeline, found), found),
    { title, kind: 'rest', cell: (device) => [span(device), doubts(device)] },
  ], found, (device) => (isSilent(pipeline, device, silence) ? 'dim' : null));
}

function nothing({ match, text, only }, isAll) {
  if (!isAll) return empty('None among the keys searched so far', 'Next goes on with the search.');
  const keys = text ? `key that ${match === 'prefix' ? 'starts with' : 'contains'} “${text}”` : 'key';
  if (only) return empty('Nothing is silent', `No ${keys} is known to be silent.`);
  return text ? empty(`There is no ${keys}`, match === 'prefix' && 'Letter case matters.') : empty('No devices yet', 'This pipeline has not accepted a reading.');
}

function rule(pipeline, silence, asOf) {
  if (!knowsSilence(pipeline)) return 'Rows of episodes come at no regular times, so none is marked as silent.';
  if (Number.isNaN(asOf)) return 'The pipeline is still reading its backlog, so none is marked as silent.';
  const delay = 1000 * pipeline.reading_delay_seconds;
  return [
    `Silent after ${duration(silence)}`,
    delay > 0 && `, beyond the ${duration(delay)} that ${pipeline.rolls_up ? `a row of ${pipeline.rolls_up}` : 'a reading'} may take to come`,
    '.',
    now() - asOf > BEHIND_AFTER && h('b', {}, ` The input has been read only up to ${toTheSecond(asOf)}.`),
  ];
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
    remember('devices', { pipeline: pipeline.name, [chosen.match]: chosen.text || null, silent: chosen.silent || null, only: chosen.only, page: pages.at(-1) });
    region.show(async (running) => {
      const { found, next, asOf } = await load(pipeline, chosen, silence, pages.at(-1), running);
      return [
        found.length ? list(pipeline, found, silence) : nothing(chosen, !next && !pages.length),
        h('div', { class: 'pager' },
          h('span', { class: 'faint' }, `${counted(found.length, 'series', 'series')}${next || pages.length ? ' on this page' : ''}. `, rule(pipeline, silence, asOf)),
          (next || pages.length > 0) && [
            button('Previous', () => show(chosen, pages.slice(0, -1)), { disabled: !pages.length }),
            button('Next', () => show(chosen, [...pages, next]), { disabled: !next }),
          ]),
      ];
    }, { every: 2000, delay });
  }

  const match = parameters.has('prefix') ? 'prefix' : 'search';
  const form = filters((chosen, changed) => show(chosen, [], changed === 'text' ? 200 : 0),
    field('Pipeline', select('pipeline', pipelines.map(({ name }) => name), first.name)),
    field('The key', select('match', [['search', 'contains'], ['prefix', 'starts with']], match)),
    field('Text', input('text', parameters.get(match), { type: 'search', placeholder: 'Press / to search' }), 'wide'),
    field('Silent after', select('silent', [['', 'automatic'], ...SILENCES], parameters.get('silent') ?? '')),
    check('only', 'Only silent', parameters.has('only')));
  show(Object.fromEntries(new FormData(form)), parameters.getAll('page'));
  return [heading('Devices', 'The newest row of each series'), form, region.element];
}
