// The episodes of all series: those that are open, and then those of a range.
import { now } from './api.js';
import { check, empty, field, filters, heading, input, note, select } from './controls.js';
import { h, update } from './dom.js';
import { episodeOf, episodeTable, keptEpisodes, openFirst } from './episodes.js';
import { millis, number } from './format.js';
import { readRows } from './history.js';
import { Region } from './live.js';
import { Pager } from './pager.js';
import { RangeForm, rangeParameters } from './range.js';
import { chosenPipeline, remember } from './route.js';
import { stretch, useZoneOf } from './time.js';

const USUAL = '7d';
const MOST_EPISODES = 5000;

/** The open ones are asked for apart, since they are listed whatever the range and however many others there are. */
async function episodesOf(pipeline, prefix, range, signal) {
  const open = await readRows(pipeline, 'latest', { open: true, prefix, most: MOST_EPISODES }, signal);
  const inRange = await readRows(pipeline, 'history', { range, prefix, most: MOST_EPISODES }, signal);
  const episodes = [...open.windows, ...inRange.windows].map((window) => episodeOf(pipeline, window));
  return { pipeline, episodes: [...new Map(episodes.map((episode) => [episode.id, episode])).values()], openCut: open.cut, cut: inRange.cut };
}

function caution({ pipeline, openCut, cut }) {
  const advice = openCut ? 'open episodes than are listed. Search for a key.' : 'episodes in this range than are listed, and some may be newer. Narrow the range, or search for a key.';
  return (openCut || cut) && h('p', { class: 'caution' }, `${pipeline.name} may have more ${advice}`);
}

export function events(context) {
  const { parameters, signal } = context;
  const title = heading('Events', 'Episodes, the open ones first');
  const offered = context.pipelines.filter((pipeline) => pipeline.has_episodes);
  if (!offered.length) {
    return [title, empty('No pipeline has episodes', 'Give one ', h('code', {}, 'window: {while: temp > 80}'), ', and its alarms, trips or stops are listed here.')];
  }
  const first = parameters.get('pipeline') ? chosenPipeline(context) : null;
  if (first && !first.has_episodes) throw new Error(`The pipeline “${first.name}” has no episodes.`);
  const region = new Region(signal);
  const pager = new Pager(() => update(region.content, list()));
  let loaded;

  function list() {
    const { found, range, exact } = loaded;
    const episodes = found.flatMap((one) => one.episodes).sort(openFirst);
    const open = episodes.filter((episode) => episode.open).length;
    const shown = stretch(range.from, range.to);
    return [
      h('div', {}, found.map(caution)),
      episodes.length
        ? pager.show(`${number(open)} open now, and ${number(episodes.length - open)} closed`, episodes, (page) => episodeTable(page, exact))
        : empty('No episodes', 'None is open, and none lies in this range.'),
      note(`The closed ones are those that touch ${shown}. `, keptEpisodes(found.map(({ pipeline }) => pipeline))),
    ];
  }

  function show(delay) {
    const { pipeline: name, prefix, digits } = Object.fromEntries(new FormData(form));
    const chosen = offered.filter((pipeline) => !name || pipeline.name === name);
    const { choice } = ranges;
    useZoneOf(...chosen);
    remember('events', { pipeline: name || null, prefix: prefix || null, digits, ...rangeParameters(choice) });
    pager.reset();
    region.show(async (running) => {
      const to = 1000 * Math.ceil(now() / 1000);
      const range = 'from' in choice ? choice : { from: to - millis(choice.last ?? USUAL), to };
      const searched = chosen.filter(({ key }) => !prefix || key.length);
      const found = [];
      // One after the other, since an instance takes only a few requests at once.
      for (const pipeline of searched) found.push(await episodesOf(pipeline, prefix || null, range, running));
      running.throwIfAborted();
      ranges.shows(range);
      loaded = { found, range, exact: Boolean(digits) };
      return list();
    }, { every: 3000, delay });
  }

  useZoneOf(...(first ? [first] : offered));
  const ranges = new RangeForm(parameters, `last ${USUAL}`, () => show(0));
  const form = filters((chosen, changed) => show(changed === 'prefix' ? 200 : 0),
    field('Pipeline', select('pipeline', [['', 'all'], ...offered.map(({ name }) => name)], first?.name ?? '')),
    field('Key starts with', input('prefix', parameters.get('prefix'), { type: 'search', placeholder: 'Press / to search' }), 'wide'),
    check('digits', 'All digits', parameters.has('digits')));
  show(0);
  return [title, form, ranges.element, region.element];
}
