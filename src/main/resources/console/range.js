// Chooses a range of time: the last so long, typed ends, or a step from the range that is shown.
import { button, field, input, problem, select } from './controls.js';
import { h, update } from './dom.js';
import { iso, millis } from './format.js';
import { addressTime, typedTime, wallTime } from './time.js';

export const LENGTHS = ['10m', '1h', '6h', '1d', '7d', '30d', '90d', '400d', '3650d'];

const FIXED = 'fixed';
const [EARLIEST, LATEST] = [Date.UTC(1000, 0), Date.UTC(9990, 0)];

const isRange = ({ from, to }) => EARLIEST <= from && from < to && to <= LATEST;

/** With ends that are easy to read. */
function rounded({ from, to }) {
  const unit = [60_000, 1000].find((length) => to - from > 30 * length) ?? 1;
  return { from: Math.max(EARLIEST, unit * Math.floor(from / unit)), to: Math.min(LATEST, unit * Math.ceil(to / unit)) };
}

export const scaled = ({ from, to }, factor, middle = (from + to) / 2) =>
  ({ from: middle - (factor * (to - from)) / 2, to: middle + (factor * (to - from)) / 2 });

const shifted = ({ from, to }, lengths) => ({ from: from + lengths * (to - from), to: to + lengths * (to - from) });

/** For an address. */
export const rangeParameters = ({ last, from, to }) => (from === undefined ? { last } : { from: iso(from), to: iso(to) });

function choiceIn(parameters) {
  const range = { from: addressTime(parameters.get('from')), to: addressTime(parameters.get('to')) };
  if (isRange(range)) return range;
  const last = parameters.get('last');
  return millis(last) > 0 && millis(last) <= 100 * millis('1y') ? { last } : {};
}

export class RangeForm {
  #ends = ['from', 'to'].map((name) => input(name, '', { size: 22, placeholder: '2026-07-01 08:00', oninput: () => (this.#typing = true) }));
  #mistake = h('div', { class: 'mistake' });
  #typing = false;
  #length;
  #changed;
  #shown;

  /** It has `last`, or `from` and `to`, or nothing for the view's usual range. */
  choice;

  /**
   * @param usual what the view calls its usual range
   * @param changed is called once there is another `choice`
   */
  constructor(parameters, usual, changed) {
    this.#changed = changed;
    this.choice = choiceIn(parameters);
    const lengths = LENGTHS.map((length) => [length, `last ${length}`]).filter(([, label]) => label !== usual);
    this.#length = select('last', [['', usual], ...lengths, [FIXED, 'from and to']], this.choice.last ?? ('from' in this.choice ? FIXED : ''));
    this.#length.onchange = ({ target: { value } }) => (value === FIXED ? this.#readEnds() : this.#choose(value ? { last: value } : {}));
    const step = (label, next) => button(label, () => this.#shown && this.pick(next(this.#shown)));
    this.element = h('form', { class: 'filters', 'aria-label': 'Range' },
      field('Range', this.#length), field('From', this.#ends[0]), field('To, not included', this.#ends[1]),
      h('button', {}, 'Show'),
      h('div', { class: 'steps' },
        step('Earlier', (range) => shifted(range, -1)), step('Later', (range) => shifted(range, 1)),
        step('Zoom in', (range) => scaled(range, 0.5)), step('Zoom out', (range) => scaled(range, 2))),
      this.#mistake);
    this.element.onsubmit = (event) => {
      event.preventDefault();
      this.#readEnds();
    };
    if ('from' in this.choice) this.shows(this.choice);
  }

  #readEnds() {
    const [from, to] = this.#ends.map(({ value }) => typedTime(value));
    if (isRange({ from, to })) return this.#choose({ from, to });
    const unreadable = this.#ends[[from, to].findIndex((time) => !(EARLIEST <= time && time <= LATEST))];
    const why = unreadable ? `“${unreadable.value}” is no time. Write 2026-07-01, or 2026-07-01 08:00.` : 'To must be later than From.';
    update(this.#mistake, problem('The range has not changed', why));
  }

  #choose(choice) {
    this.choice = choice;
    this.#typing = false;
    this.#length.value = 'from' in choice ? FIXED : (choice.last ?? '');
    update(this.#mistake);
    if ('from' in choice) this.shows(choice);
    this.#changed();
  }

  pick(range) {
    if (isRange(rounded(range))) this.#choose(rounded(range));
  }

  /** Steps start from this range. It fills in the ends, but never under the user's hands. */
  shows(range) {
    this.#shown = range;
    const isFixed = 'from' in this.choice;
    if (this.#typing || (!isFixed && this.#ends.includes(document.activeElement))) return;
    const { from, to } = isFixed ? range : rounded(range);
    [from, to].map((time) => wallTime(time).replace('T', ' ')).forEach((text, at) => {
      if (this.#ends[at].value !== text) this.#ends[at].value = text;
    });
  }
}
