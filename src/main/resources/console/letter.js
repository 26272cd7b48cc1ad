// One dead letter in the list.
import { get } from './api.js';
import { button, problem, tag } from './controls.js';
import { h, update } from './dom.js';
import { counted, visible } from './format.js';
import { toTheSecond } from './time.js';

const spaced = (hex) => hex.replace(/..(?!$)/g, '$& ');

const texts = (letter) => [
  h('pre', { tabindex: 0 }, letter.message === null ? '(no message)' : visible(letter.message)),
  letter.message_hex && h('pre', { tabindex: 0, title: 'The bytes, in hex' }, spaced(letter.message_hex)),
];

function message(letter, signal) {
  const trouble = h('div');
  const body = h('div', { class: 'message' }, texts(letter));

  async function open() {
    try {
      const whole = await get(`dead-letters/${letter.id}`, {}, signal);
      update(body, texts(whole), whole.truncated && h('p', { class: 'faint' }, 'The message was cut to fit the dead-letter topic.'));
      body.classList.add('whole');
      body.firstChild.focus({ preventScroll: true });
    } catch (failure) {
      update(trouble, problem('The message cannot be opened', failure.message));
    }
  }

  if (letter.truncated) {
    body.append(h('p', { class: 'faint' }, `This is only its start. The dead letter holds ${counted(letter.bytes, 'byte')}. `, button('Open the whole message', open, { class: 'place' })), trouble);
  }
  return body;
}

const failedRecord = ({ record, record_number: number }) =>
  h('p', { class: 'record' }, h('b', {}, number ? `Record ${number} of the batch` : 'This record of the batch'), ' was the first to fail: ', h('code', {}, visible(record)));

export function letterEntry(letter, signal) {
  const fact = (name, value) => [h('dt', {}, name), h('dd', {}, value)];
  return h('li', { class: 'letter' },
    h('div', { class: 'when' }, tag('bad', visible(letter.reason)), h('time', { datetime: letter.time, class: 'faint' }, toTheSecond(Date.parse(letter.time)))),
    h('div', {},
      h('p', {}, visible(letter.detail), letter.partial && tag('open', 'the rest of it counted')),
      letter.record !== null && failedRecord(letter),
      letter.reason !== 'lost' && message(letter, signal)),
    h('dl', {},
      fact('pipeline', letter.pipeline),
      fact('from', visible(`${letter.topic}, partition ${letter.partition}, offset ${letter.offset}`)),
      letter.key !== null && fact('key', letter.key_hex ? spaced(letter.key_hex) : visible(letter.key))));
}
