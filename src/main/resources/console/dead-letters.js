// The messages that were rejected lately.
import { get, now } from './api.js';
import { empty, field, filters, heading, note, select, tag } from './controls.js';
import { h } from './dom.js';
import { age, counted, number, visible } from './format.js';
import { Region } from './live.js';
import { remember } from './route.js';
import { moment } from './time.js';

const spaced = (hex) => hex.replace(/..(?!$)/g, '$& ');

function entry(letter) {
  const time = Date.parse(letter.time);
  const fact = (name, value) => [h('dt', {}, name), h('dd', {}, value)];
  return h('li', { class: 'letter' },
    h('div', { class: 'when' }, tag('bad', visible(letter.reason)), h('time', { datetime: letter.time, title: moment(time), class: 'faint' }, age(now() - time))),
    h('div', {},
      h('p', {}, visible(letter.detail), letter.partial && tag('open', 'the rest of it counted')),
      h('pre', {}, letter.message === null ? '(no message)' : visible(letter.message)),
      letter.message_hex && h('pre', { title: 'The bytes, in hex' }, spaced(letter.message_hex)),
      letter.truncated && h('p', { class: 'faint' }, `This is only its start. The dead letter holds ${counted(letter.bytes, 'byte')}.`)),
    h('dl', {},
      fact('pipeline', letter.pipeline),
      fact('from', visible(`${letter.topic}, partition ${letter.partition}, offset ${letter.offset}`)),
      letter.key !== null && fact('key', letter.key_hex ? spaced(letter.key_hex) : visible(letter.key))));
}

function list({ topic, letters, searched, complete }, isFiltered) {
  const reach = complete ? '' : ` Only its last ${number(searched)} were searched.`;
  const source = note('From the topic ', h('code', {}, topic), `, newest first.${reach}`);
  if (letters.length) return [h('ol', { class: 'panel' }, letters.map(entry)), source];
  return [isFiltered || !complete ? empty('No such dead letters', 'None that was searched matches.') : empty('No dead letters', 'The topic holds no message that these pipelines have rejected.'), source];
}

export function deadLetters({ pipelines, parameters, signal }) {
  const region = new Region(signal);

  function show({ pipeline, reason }) {
    const chosen = { pipeline: pipeline || null, reason: reason || null };
    remember('dead-letters', chosen);
    region.show(async (running) => list(await get('dead-letters', chosen, running), pipeline || reason), { every: 5000 });
  }

  const form = filters(show,
    field('Pipeline', select('pipeline', [['', 'all'], ...pipelines.map(({ name }) => name)], parameters.get('pipeline') ?? '')),
    field('Reason', select('reason', [['', 'all'], ...Object.keys(pipelines[0].counts.rejections)], parameters.get('reason') ?? '')));
  show(Object.fromEntries(new FormData(form)));
  return [heading('Dead letters', 'What was rejected, and why'), form, region.element];
}
