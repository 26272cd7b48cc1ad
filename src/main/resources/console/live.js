// A part of a page that is loaded from the service, with its states: loading, shown, out of date and failed.
import { problem } from './controls.js';
import { h, update } from './dom.js';
import { now } from './api.js';
import { moment } from './time.js';

const RETRY_AFTER = 2000;
const TITLES = { 0: 'The service does not answer', 403: 'Not allowed', 500: 'The service has failed', 503: 'No answer just now' };

let paused = false;

/** Returns whether refreshing is now paused. */
export const togglePause = () => (paused = !paused);

const sleep = (length) => new Promise((wake) => setTimeout(wake, length));

/** Whether asking again may help. */
const isPassing = (failure) => failure.status === 0 || failure.status > 500;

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
   * @param every the time between refreshes; without it, there are none
   * @param delay how long to wait first, for typing to end
   */
  async show(load, { every, delay = 0 } = {}) {
    this.#running.abort();
    this.#running = new AbortController();
    const signal = AbortSignal.any([this.#page, this.#running.signal]);
    this.element.ariaBusy = 'true';
    update(this.#status, !this.content.hasChildNodes() && h('p', { class: 'loading', role: 'status' }, 'Loading…'));
    await sleep(delay);
    let loadedAt = null;
    while (!signal.aborted) {
      const began = performance.now();
      let pause = every;
      try {
        const shown = await load(signal);
        signal.throwIfAborted();
        if (shown) update(this.content, shown);
        loadedAt = now();
        this.#settle(null);
      } catch (failure) {
        if (signal.aborted) return;
        this.#fail(failure, loadedAt);
        pause = isPassing(failure) ? RETRY_AFTER : null;
      }
      if (!pause) return;
      // A slow answer was costly, so it is asked for less often.
      await sleep(Math.max(pause, 3 * (performance.now() - began)));
      while (every && (paused || document.hidden) && !signal.aborted) await sleep(250);
    }
  }

  #fail(failure, loadedAt) {
    if (loadedAt === null) this.content.replaceChildren();
    const remarks = [
      isPassing(failure) && 'Trying again.',
      loadedAt !== null && `What is shown is from ${moment(loadedAt - (loadedAt % 1000))}.`,
    ].filter(Boolean);
    const title = TITLES[failure.status] ?? 'This cannot be shown';
    this.#settle(problem(title, failure.message, h('p', { class: 'faint' }, remarks.join(' '))));
  }

  #settle(trouble) {
    this.element.ariaBusy = 'false';
    this.element.classList.toggle('stale', trouble !== null);
    update(this.#status, trouble);
  }
}
