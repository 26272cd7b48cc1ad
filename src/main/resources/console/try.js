// Runs a pasted pipeline over pasted messages, as they are typed.
import { post } from './api.js';
import { button, check, empty, field, heading, note, problem, select, tag } from './controls.js';
import { h, update } from './dom.js';
import { drafts, keepDraft, lastDraftName, newDraftName } from './drafts.js';
import { Editor } from './editor.js';
import { EXAMPLES } from './examples.js';
import { counted, number, visible } from './format.js';
import { Region } from './live.js';
import { remember } from './route.js';
import { rowTable } from './table.js';

const [FIRST_EXAMPLE] = EXAMPLES.keys();
const LINK = 'From the link';

function outcome({ messages, rows, rejections, warnings }, place) {
  const fates = Object.entries(messages).filter(([, count]) => count);
  const read = fates.reduce((sum, [, count]) => sum + count, 0);
  const summary = fates.map(([fate, count]) => `${number(count)} ${fate === 'partial' ? 'counted in part' : fate}`).join(', ');
  return [
    h('p', { class: 'pager', role: 'status' }, h('span', {}, h('b', {}, counted(rows.length, 'row')), ` from ${counted(read, 'message')}`, read > 0 && `: ${summary}`)),
    rows.length ? rowTable('Rows', rows) : empty('No rows', read ? 'No message gave one.' : 'Paste some messages, one on each line.'),
    warnings.map((text) => h('p', { class: 'caution' }, visible(text))),
    rejections.length > 0 && h('ul', { class: 'rejections' }, rejections.map(({ reason, detail, line, record_number: record }) =>
      h('li', {}, line !== null && place('messages', line), tag('bad', reason), record !== null && `record ${record}: `, visible(detail)))),
  ];
}

function mistakes(text, place) {
  return problem('This cannot run', text.split('\n').map((mistake) => {
    const [, file, line, cause] = mistake.match(/^(config|messages):(\d+): (.*)$/s) ?? [];
    return h('p', {}, file ? [place(file, Number(line)), visible(cause)] : visible(mistake));
  }));
}

export function trial({ parameters, signal }) {
  const editors = { config: new Editor('config', 'Config', 'Its last pipeline runs'), messages: new Editor('messages', 'Messages', 'JSON, in order of arrival') };
  const place = (file, line) => button(`${file}:${line}`, () => editors[file].goTo(line), { class: 'place' });
  const region = new Region(signal);
  const entered = () => ({ config: editors.config.text, messages: editors.messages.text, stream: form.elements.stream.checked });

  function run(delay) {
    const body = entered();
    region.show(async (running) => {
      try {
        return outcome(await post('try', body, running), place);
      } catch (failure) {
        if (failure.status !== 400 && failure.status !== 413) throw failure;
        return mistakes(failure.message, place);
      }
    }, { delay });
  }

  function fill({ config, messages, stream }) {
    editors.config.text = config;
    editors.messages.text = messages ?? '';
    form.elements.stream.checked = Boolean(stream);
  }

  function share({ target }) {
    const { stream, ...texts } = entered();
    remember('try', { ...texts, stream: stream ? 'on' : null });
    target.textContent = 'The address now holds this';
  }

  /** An edit of an example or of a link begins a new draft, so none is ever overwritten. */
  function keep() {
    const choice = form.elements.example;
    if (!drafts.has(choice.value)) choice.append(h('option', { value: newDraftName(), selected: true }, newDraftName()));
    const isKept = keepDraft(choice.value, entered());
    update(unkept, !isKept && h('p', { class: 'caution' }, 'The browser has no room for this draft, so a reload would lose it.'));
  }

  function oninput({ target }) {
    const choice = form.elements.example;
    if (target === choice) fill(textsOf(choice.value));
    else if (target.name !== 'stream' || drafts.has(choice.value)) keep();
    remember('try', { example: choice.value === LINK ? null : choice.value });
    sharing.textContent = 'Put in the address';
    run(target === choice ? 0 : 300);
  }

  const shared = parameters.has('config') && Object.fromEntries(parameters);
  const textsOf = (name) => (name === LINK ? shared : (EXAMPLES.get(name) ?? drafts.get(name)));
  const first = [LINK, parameters.get('example'), lastDraftName(), FIRST_EXAMPLE].find(textsOf);
  const sharing = button('Put in the address', share);
  const unkept = h('div', { role: 'status' });
  const form = h('form', { oninput, onsubmit: (event) => event.preventDefault() },
    h('div', { class: 'filters' },
      field('Example or draft', select('example', [...EXAMPLES.keys(), ...drafts.keys()], first), 'inline'),
      check('stream', 'Show each revision, as the service sends them', false),
      h('span', { class: 'wide' }),
      sharing),
    h('div', { class: 'editors' }, editors.config.element, editors.messages.element),
    unkept);
  fill(textsOf(first));
  // Anybody can make a link, so what it brings waits for the user.
  if (shared) region.show(async () => empty('This came from a link', button('Run it', () => run(0), { class: 'primary' })));
  else run(0);
  return [heading('Try', 'The real engine, on what you paste'), form, region.element, note('Nothing here reads or writes a topic, a file or a variable.')];
}
