// Each pipeline's stages, health, rate, lag and rejections.
import { get } from './api.js';
import { heading, note, problem, tag } from './controls.js';
import { h } from './dom.js';
import { counted, duration, number } from './format.js';
import { Region } from './live.js';
import { address } from './route.js';
import { moment, stretch } from './time.js';

const MOST_SAMPLES = 60;
const RATE_OVER = 10_000;
const LAGGING_SECONDS = 30;

const total = (counts = {}) => Object.values(counts).reduce((sum, count) => sum + count, 0);

/** Adds a sample. Its rate is null until there is an earlier one to compare with. */
function sample(samples, count, instances) {
  const at = performance.now();
  // An instance that starts, or comes back into reach, makes the sum jump.
  const last = samples.at(-1);
  if (last && (count < last.count || instances !== last.instances)) samples.length = 0;
  const base = samples.findLast((earlier) => at - earlier.at >= RATE_OVER) ?? samples[0];
  samples.push({ at, count, instances, rate: base ? (1000 * (count - base.count)) / (at - base.at) : null });
  samples.splice(0, samples.length - MOST_SAMPLES);
}

function sparkline(samples) {
  const rates = samples.map(({ rate }) => rate).filter((rate) => rate !== null);
  const top = Math.max(...rates, 1e-9);
  const width = Math.max(rates.length - 1, 8);
  const line = rates.map((rate, at) => `${at ? 'L' : 'M'}${at} ${(19 - (16 * rate) / top).toFixed(1)}`).join('');
  return h('svg', { class: 'spark', viewBox: `0 0 ${width} 20`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    h('path', { class: 'floor', d: `M0 19.5H${width}` }),
    h('path', { d: line }));
}

function flow(pipeline) {
  const detail = { window: pipeline.has_episodes ? 'episodes' : pipeline.every ? `${pipeline.span} every ${pipeline.every}` : pipeline.span, archive: pipeline.retention };
  return h('ol', { class: 'flow', 'aria-label': 'Stages' },
    h('li', { class: 'end' }, pipeline.rolls_up ? `rows of ${pipeline.rolls_up}` : pipeline.topics.join(', ')),
    pipeline.stages.map((stage) => h('li', {}, stage, detail[stage] && h('b', {}, detail[stage]))),
    pipeline.output_topic && h('li', { class: 'end' }, pipeline.output_topic));
}

const gauge = (label, value, below, kind = '') =>
  h('div', { class: `gauge ${kind}` }, h('dt', {}, label), h('dd', { class: 'value' }, value), h('dd', { class: 'faint' }, below));

/** From the state, which outlasts a restart. The count of rejections does not. */
function losses({ name, lost }) {
  const entry = ({ topic, partition, from, to, backfilled }) =>
    h('li', { class: backfilled ? 'faint' : null },
      `${from ? stretch(Date.parse(from), Date.parse(to)) : `Any time up to ${moment(Date.parse(to))}`}, in ${topic}, partition ${partition}`,
      backfilled && '. It has been backfilled, for the series in the files.');
  const isOpen = lost.some(({ backfilled }) => !backfilled);
  return h('div', { class: `losses ${isOpen ? 'problem' : 'faint'}` },
    h('strong', {}, isOpen ? 'Input is lost. ' : 'Input was lost. '),
    isOpen && 'Figures of these times may be too low, here and in roll-ups, until they are backfilled. ',
    h('a', { href: address('dead-letters', { pipeline: name, reason: 'lost' }) }, 'Which offsets'),
    h('ul', { tabindex: 0 }, lost.map(entry)));
}

function card(pipeline, samples) {
  const { name, counts, ready, lag_seconds: lag } = pipeline;
  const { rate } = samples.at(-1);
  const lagging = lag > LAGGING_SECONDS;
  const reasons = Object.entries(counts.rejections).filter(([, count]) => count > 0);
  const rows = [counted(counts.rows.revision, 'revision'), counts.rows.withdrawal && `${number(counts.rows.withdrawal)} withdrawn`];
  return h('article', { class: 'pipeline' },
    h('div', { class: 'about' },
      h('div', { class: 'name' },
        h('h2', {}, h('a', { href: address('devices', { pipeline: name }) }, name)),
        ready ? tag(lagging ? 'corrected' : 'good', lagging ? 'behind' : 'running') : tag('bad', 'not ready'),
        pipeline.lost?.some(({ backfilled }) => !backfilled) && tag('bad', 'input lost'),
        h('span', { class: 'faint' }, pipeline.key.length ? `by ${pipeline.key.join(', ')}` : 'one series')),
      flow(pipeline),
      !ready && h('p', { class: 'why' }, pipeline.detail)),
    h('dl', { class: 'gauges' },
      gauge('Messages/s', rate === null ? '…' : number(Math.round(rate * 10) / 10), sparkline(samples)),
      gauge('Read', number(total(counts.messages)), counts.messages.filtered > 0 && `${number(counts.messages.filtered)} filtered`),
      gauge('Lag', ready ? duration(Math.max(0, 1000 * lag)) : '–', null, lagging ? 'warn' : ''),
      gauge('Rows', number(counts.rows.first), rows.filter(Boolean).join(', ')),
      gauge('Rejections', number(total(counts.rejections)),
        reasons.map(([reason, count]) =>
          h('a', { href: address('dead-letters', { pipeline: name, reason }) }, `${number(count)} ${reason}`)),
        reasons.length ? 'reasons' : '')),
    pipeline.lost?.length > 0 && losses(pipeline));
}

export function overview({ pipelines, signal }) {
  const samples = new Map();
  const region = new Region(signal);
  region.show(async (running) => {
    const answer = await get('pipelines', {}, running);
    const answering = answer.instances - answer.unreachable.length;
    for (const { name, counts } of answer.pipelines) {
      if (!samples.has(name)) samples.set(name, []);
      sample(samples.get(name), total(counts.messages), answering);
    }
    return [
      h('div', {}, answering < answer.instances && problem('Some counts are missing', `Out of reach: ${answer.unreachable.join(', ')}`)),
      h('div', { class: 'panel' }, answer.pipelines.map((pipeline) => card(pipeline, samples.get(pipeline.name)))),
      note(`From ${counted(answering, 'instance')}, counted since ${answering === 1 ? 'it' : 'each'} started. `,
        'Lag is the age of the oldest input that may not have been read yet.'),
    ];
  }, { every: 1500 });
  return [heading('Overview', counted(pipelines.length, 'pipeline')), region.element];
}
