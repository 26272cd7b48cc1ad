// Finds the messages that were rejected. A page stays as it is while it is read, and only says that newer ones have come.
import { get } from './api.js';
import { button, empty, field, filters, heading, input, note, select } from './controls.js';
import { h, update } from './dom.js';
import { counted, number } from './format.js';
import { letterEntry } from './letter.js';
import { Region } from './live.js';
import { remember } from './route.js';
import { wordsOf } from './search.js';

function nothing({ next }, isFiltered) {
  if (next) return empty('None among the letters searched so far', 'Older goes on with the search.');
  return isFiltered ? empty('No such dead letters', 'None matches.') : empty('No dead letters', 'The topic holds no message that these pipelines have rejected.');
}

function extent({ letters, next, searched, complete }, pages) {
  const count = counted(letters.length, 'letter');
  if (!complete) return `${count} among the ${number(searched)} that were searched. Older ones are not searched yet.`;
  return next ? `${count} on this page. The list goes on under Older.` : `${count}${pages.length ? ' on this last page' : ''}.`;
}

export function deadLetters({ pipelines, parameters, signal }) {
  const region = new Region(signal);

  function turn(chosen, pages) {
    show(chosen, pages);
    region.content.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  function present(answer, chosen, pages, news) {
    const { topic, letters, next } = answer;
    const pager = (...more) => h('div', { class: 'pager' },
      h('span', { class: 'faint' }, extent(answer, pages)),
      more,
      button('Newer', () => turn(chosen, pages.slice(0, -1)), { disabled: !pages.length }),
      button('Older', () => turn(chosen, [...pages, next]), { disabled: !next }));
    const list = letters.length
      ? [h('ol', { class: 'panel' }, letters.map((letter) => letterEntry(letter, signal))), pager()]
      : [nothing(answer, pages.length || Object.values(chosen).some(Boolean))];
    region.content.replaceChildren(pager(news), ...list, note('From the topic ', h('code', {}, topic), ', newest first.'));
  }

  /** @param pages where this page and those before it start */
  function show(chosen, pages, delay) {
    const given = (values) => Object.entries(values).filter(([, value]) => value);
    remember('dead-letters', [...given(chosen), ...pages.slice(-1).map((page) => ['page', page])]);
    const words = (name) => wordsOf(chosen[name]).map((word) => [name, word]);
    const asked = [...given({ pipeline: chosen.pipeline, reason: chosen.reason, page: pages.at(-1) }), ...words('search'), ...words('without')];
    const news = h('span', { role: 'status' });
    let shown = new Set();
    let isDrawn = false;
    region.show(async (running) => {
      const answer = await get('dead-letters', asked, running);
      if (!isDrawn || (!shown.size && answer.letters.length)) {
        [shown, isDrawn] = [new Set(answer.letters.map(({ id }) => id)), true];
        present(answer, chosen, pages, news);
      }
      const fresh = answer.letters.filter(({ id }) => !shown.has(id)).length;
      const more = fresh === answer.letters.length && answer.next ? ' or more' : '';
      update(news, fresh > 0 && button(`Show ${number(fresh)}${more} new`, () => turn(chosen, []), { class: 'held' }));
    }, { every: pages.length ? null : 5000, delay });
  }

  const form = filters((chosen, changed) => show(chosen, [], changed === 'search' || changed === 'without' ? 300 : 0),
    field('Pipeline', select('pipeline', [['', 'all'], ...pipelines.map(({ name }) => name)], parameters.get('pipeline') ?? '')),
    field('Reason', select('reason', [['', 'all'], ...Object.keys(pipelines[0].counts.rejections)], parameters.get('reason') ?? '')),
    field('With all of these words', input('search', parameters.get('search'), { type: 'search', placeholder: 'Press / to search' }), 'wide'),
    field('With none of these', input('without', parameters.get('without'), { type: 'search', placeholder: 'Such as a noisy device' }), 'wide'));
  region.content.tabIndex = -1;
  show(Object.fromEntries(new FormData(form)), parameters.getAll('page'));
  return [heading('Dead letters', 'What was rejected, and why'), form, region.element];
}
