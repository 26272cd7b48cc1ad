// Episodes: those that belong to a series, and a table of any.
import { tag } from './controls.js';
import { h } from './dom.js';
import { duration, visible } from './format.js';
import { readRows } from './history.js';
import { rangeParameters, scaled } from './range.js';
import { seriesAddress } from './route.js';
import { cell, keyCell, table } from './table.js';
import { moment } from './time.js';
import { figureNames } from './windows.js';

const MOST_IN_LANE = 2000;
const MOST_FIGURES = 12;

/** With what an episode needs to stand among those of other pipelines. */
export const episodeOf = (pipeline, window) => ({ ...window, pipeline, id: JSON.stringify([pipeline.name, window.key, window.start]) });

export const openFirst = (one, other) => other.open - one.open || other.start - one.start;

/** Whether the other pipeline's key names the same thing as this one's, or a whole of which that is a part. */
const isAbout = (other, pipeline) => (other.key.length ? other.key.every((name) => pipeline.key.includes(name)) : !pipeline.key.length);

/** A lane for each other pipeline that has episodes of this key in the range. */
export async function lanesFor({ pipelines, pipeline, key }, range, signal) {
  const others = pipelines.filter((other) => other.has_episodes && other !== pipeline && isAbout(other, pipeline));
  const lanes = await Promise.all(others.map(async (other) => {
    const shared = Object.fromEntries(other.key.map((name) => [name, key[name]]));
    const { windows, cut } = await readRows(other, 'history', { key: shared, range, most: MOST_IN_LANE }, signal);
    return { pipeline: other, episodes: windows.map((window) => episodeOf(other, window)), cut };
  }));
  return lanes.filter(({ episodes }) => episodes.length);
}

export const keptEpisodes = (pipelines) => {
  const names = pipelines.filter(({ retention }) => !retention).map(({ name }) => name);
  return names.length > 0 && `Without an archive, episodes are kept only while they can be corrected: ${names.join(', ')}.`;
};

const pairs = (entries) => entries.map(([name, value]) => [h('span', { class: 'pair' }, h('span', { class: 'faint' }, visible(name), ' '), value), ' ']);

function link({ pipeline, key, from, to }) {
  const around = scaled({ from, to: Math.max(to, from + 1000) }, 3);
  const entries = Object.entries(key).map(([name, value]) => [name, keyCell(value)]);
  return h('a', { href: seriesAddress(pipeline, key, rangeParameters(around)) }, entries.length ? pairs(entries) : 'all messages');
}

/** @param exact whether numbers show all their digits */
export function episodeTable(episodes, exact) {
  const figures = (episode) => figureNames(episode.pipeline, [episode]).map((name) => [name, cell(episode.values.get(name), exact)]);
  return table('Episodes', [
    { title: 'Pipeline', cell: ({ pipeline }) => pipeline.name },
    { title: 'Series', kind: 'data', cell: link },
    { title: 'Start', kind: 'data', cell: ({ from }) => moment(from) },
    { title: 'End', kind: 'data end', cell: ({ open, to }) => (open ? tag('episode', 'open') : moment(to)) },
    { title: 'Length', kind: 'number', cell: ({ open, from, to }) => `${duration(to - from)}${open ? ' so far' : ''}` },
    { title: 'Figures', kind: 'data rest', cell: (episode) => [
      pairs(figures(episode).slice(0, MOST_FIGURES)),
      figures(episode).length > MOST_FIGURES && '… ',
      episode.estimated && tag('estimated', 'estimated'),
      !episode.open && !episode.sent && tag('open', 'not sent yet'),
    ] },
  ], episodes);
}
