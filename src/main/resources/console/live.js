// A part of a page that is loaded from the service, with its states: loading, shown, paused, late and failed.
import { now, sleep } from './api.js';
import { button, problem } from './controls.js';
import { h, update } from './dom.js';
import { age } from './format.js';
import { moment, toTheSecond } from './time.js';

const RETRY_AFTER = 2000;
const LATE_AFTER = 3000;
const LONGEST_REST = 15_000;
const TITLES = { 0: 'The service does not answer', 403: 'Not allowed', 500: 'The service has failed', 503: 'No answer just now' };

let paused = false;

/** Returns whether refreshing is now paused. */
export function togglePause() {
  paused = !paused;
  dispatchEvent(new Event('paused'));
  return paused;
}

/** An age is true only while the page is live. At other times the style sheet shows the time in its place. */
export const ago = (time) => [
  h('span', { class: 'while-live', title: moment(time) }, age(now() - time)),
  h('span', { class: 'while-dated' }, toTheSecond(time)),
];

/** Whether asking again may help. */
const isPassing = (failure) => failure.status === 0 || failure.status === 429 || failure.status > 500;

export class Region {
  #status = h('div');
  #running = new AbortController();
  #page;

  content = h('div', { class: 'content' });
  element = h('section', { class: 'region' }, this.#status, this.content);

  /** @param page a signal that ends with the page */
  constructor(page) {
    this.#page = page;
  }

  /**
   * Takes the place of whatever it was loading before.
   *
   * @param load gets a signal, and returns what to show; or nothing, if it has filled `content` itself
   * @param every the time between refreshes, which no failure ends; without it, there are none
   * @param delay how long to wait first, for typing to end
   */
  async show(load, { every, delay = 0 } = {}) {
    this.#running.abort();
    this.#running = new AbortController();
    const signal = AbortSignal.any([this.#page, this.#running.signal]);
    const state = { every, loadedAt: null, failure: null, isLate: false, retry: () => this.show(load, { every }) };
    const report = (changes) => signal.aborted || this.#report(Object.assign(state, changes));
    addEventListener('paused', () => report(), { signal });
    report();
    let [rest, took, cost] = [delay, 0, 0];
    for (;;) {
      const due = Date.now() + rest;
      await sleep(rest);
      while (state.loadedAt !== null && (paused || document.hidden) && !signal.aborted) await sleep(250);
      if (signal.aborted) return;
      // After a pause, or a time in the background, what is shown is old already.
      const watch = setTimeout(() => report({ isLate: true }), Math.max(500, due + LATE_AFTER + 2 * cost - Date.now()));
      const began = performance.now();
      try {
        const shown = await load(signal);
        signal.throwIfAborted();
        if (shown) update(this.content, shown);
        report({ loadedAt: now(), failure: null, isLate: false });
        // Costly answers are asked for less often. One slow answer alone was rather a hiccup.
        cost = Math.min(took, performance.now() - began);
        took = performance.now() - began;
        rest = every && Math.max(every, Math.min(3 * cost, LONGEST_REST));
      } catch (failure) {
        if (signal.aborted) return;
        if (state.loadedAt === null) this.content.replaceChildren();
        report({ failure, isLate: false });
        rest = (every || isPassing(failure)) && RETRY_AFTER;
      }
      clearTimeout(watch);
      if (!rest) return;
    }
  }

  #report({ every, loadedAt, failure, isLate, retry }) {
    const isHeld = Boolean(every) && paused && loadedAt !== null;
    const isLoading = loadedAt === null && !failure;
    const date = loadedAt !== null && `What is shown is from ${toTheSecond(loadedAt)}.`;
    const notice = (...text) => h('p', { class: 'dating', role: 'status' }, text);
    let status = null;
    if (failure) {
      const plan = isHeld ? 'Paused. ' : every || isPassing(failure) ? 'Trying again. ' : button('Try again', retry);
      status = problem(TITLES[failure.status] ?? 'This cannot be shown', failure.message, h('p', { class: 'faint' }, plan, date));
    } else if (isLate) {
      status = notice(h('b', {}, 'The service has not answered yet. '), date);
    } else if (isHeld) {
      status = notice(h('b', {}, 'Paused. '), date);
    } else if (isLoading && !this.content.hasChildNodes()) {
      status = h('p', { class: 'loading', role: 'status' }, 'Loading…');
    }
    this.element.ariaBusy = String(isLoading && !isLate);
    this.element.classList.toggle('stale', Boolean(failure) || isLate);
    this.element.classList.toggle('dated', Boolean(failure) || isLate || isHeld);
    update(this.#status, status);
  }
}
