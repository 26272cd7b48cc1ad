// Shows a long list a page at a time. A later page keeps its first item while a refresh adds others before it.
import { button } from './controls.js';
import { h } from './dom.js';
import { number } from './format.js';

const PAGE = 100;

export class Pager {
  #redraw;
  #first;
  #at = 0;

  constructor(redraw) {
    this.#redraw = redraw;
  }

  reset() {
    this.#at = 0;
  }

  /**
   * @param items each with an `id` that it keeps across refreshes
   * @param list makes a table of some of them
   */
  show(title, items, list) {
    const kept = this.#at > 0 ? items.findIndex(({ id }) => id === this.#first) : 0;
    const at = kept >= 0 ? kept : this.#at < items.length ? this.#at : 0;
    const shown = items.slice(at, at + PAGE);
    const turn = (label, to, possible) => button(label, () => {
      [this.#at, this.#first] = [to, items[to].id];
      this.#redraw();
    }, { disabled: !possible, 'aria-label': `${label} page of ${title}` });
    const more = at + PAGE < items.length;
    return h('section', { class: 'paged' },
      h('div', { class: 'pager' },
        h('h2', {}, title),
        (more || at > 0) && [
          h('span', { class: 'faint' }, `${number(at + 1)} to ${number(at + shown.length)} of ${number(items.length)}`),
          turn('Previous', Math.max(0, at - PAGE), at > 0),
          turn('Next', at + PAGE, more),
        ]),
      list(shown));
  }
}
