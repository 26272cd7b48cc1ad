// Runs a pasted pipeline over pasted messages, as they are typed.
import { post } from './api.js';
import { button, check, empty, field, heading, note, problem, select, tag } from './controls.js';
import { h } from './dom.js';
import { Editor } from './editor.js';
import { EXAMPLES } from './examples.js';
import { counted, number, visible } from './format.js';
import { Region } from './live.js';
import { remember } from './route.js';
import { rowTable } from './table.js';

const [FIRST_EXAMPLE] = EXAMPLES.keys();

/** Outlasts a visit to another view. */
let draft = null;

function outcome({ messages, rows, rejections, warnings }, place) {
  const fates = Object.entries(messages).filter(([, count]) => count);
  const read = fates.reduce((sum, [, count]) => sum + count, 0);
  const summary = fates.map(([fate, count]) => `${number(count)} ${fate === 'partial' ? 'counted in part' : fate}`).join(', ');
  return [
    h('p', { class: 'pager', role: 'status' }, h('span', {}, h('b', {}, counted(rows.length, 'row')), ` from ${counted(read, 'message')}`, read > 0 && `: ${summary}`)),
    rows.length ? rowTable('Rows', rows) : empty('No rows', read ? 'No message gave one.' : 'Paste some messages, one on each line.'),
    warnings.map((text) => h('p', { class: 'caution' }, visible(text))),
    rejections.length > 0 && h('ul', { class: 'rejections' }, rejections.map(({ reason, detail, line }) =>
      h('li', {}, line !== null && place('messages', line), tag('bad', reason), visible(detail)))),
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

  function oninput({ target }) {
    const example = target.name === 'example' && EXAMPLES.get(target.value);
    if (example) fill(example);
    else form.elements.example.value = '';
    draft = example ? null : entered();
    remember('try', { example: example ? target.value : null });
    sharing.textContent = 'Put in the address';
    run(example ? 0 : 300);
  }

  const shared = parameters.has('config') && Object.fromEntries(parameters);
  const named = EXAMPLES.has(parameters.get('example')) && parameters.get('example');
  const example = shared ? '' : named || (draft ? '' : FIRST_EXAMPLE);
  const sharing = button('Put in the address', share);
  const form = h('form', { oninput, onsubmit: (event) => event.preventDefault() },
    h('div', { class: 'filters' },
      field('Example', select('example', [...EXAMPLES.keys(), ['', 'your own']], example), 'inline'),
      check('stream', 'Show each revision, as the service sends them', false),
      h('span', { class: 'wide' }),
      sharing),
    h('div', { class: 'editors' }, editors.config.element, editors.messages.element));
  fill(shared || EXAMPLES.get(example) || draft);
  // Anybody can make a link, so what it brings waits for the user.
  if (shared) region.show(async () => empty('This came from a link', button('Run it', () => run(0), { class: 'primary' })));
  else run(0);
  return [heading('Try', 'The real engine, on what you paste'), form, region.element, note('Nothing here reads or writes a topic, a file or a variable.')];
}
