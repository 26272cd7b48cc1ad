// A text area with line numbers.
import { h } from './dom.js';

export class Editor {
  #numbers = h('pre', { 'aria-hidden': 'true' });
  #area;

  constructor(name, label, hint) {
    this.#area = h('textarea', { name, id: name, wrap: 'off', spellcheck: 'false', autocapitalize: 'off', autocomplete: 'off' });
    this.#area.oninput = () => this.#number();
    this.#area.onscroll = () => (this.#numbers.scrollTop = this.#area.scrollTop);
    this.element = h('div', { class: 'editor panel' },
      h('label', { for: name }, h('b', {}, label), h('span', { class: 'faint' }, hint)),
      h('div', {}, this.#numbers, this.#area));
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
    this.#number();
  }

  #number() {
    this.#numbers.textContent = this.text.split('\n').map((line, at) => at + 1).join('\n');
  }

  /** Selects that line, counted from 1. */
  goTo(line) {
    const lines = this.text.split('\n');
    const start = lines.slice(0, line - 1).reduce((sum, earlier) => sum + earlier.length + 1, 0);
    this.#area.focus();
    this.#area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.#area.scrollTop = (line - 3) * parseFloat(getComputedStyle(this.#area).lineHeight);
  }
}
