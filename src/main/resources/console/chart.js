// One figure of a series over time. uPlot gives it axes, a cursor and a way to pick a range.
import { tag } from './controls.js';
import { h, update } from './dom.js';
import { number, visible } from './format.js';
import { FONT, LANE_HEIGHT, numberIn, paint, palette } from './paint.js';
import { scaled } from './range.js';
import { moment, zone } from './time.js';
import uPlot from './uplot.js';
import { spanName } from './windows.js';
import { DAY } from './zones.js';

const LEAST_DRAG = 8;
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

function timeLabels(chart, times, axis, space, step) {
  return times.map((time) => {
    const [day, clock] = moment(time).split(' ');
    return step >= DAY || clock === '00:00:00' ? day : step >= 60_000 ? clock.slice(0, 5) : clock;
  });
}

/** Short where that still tells them apart. */
function valueLabels(chart, values) {
  const short = values.map((value) => (Math.abs(value) >= 1e5 ? COMPACT.format(value) : number(value)));
  return new Set(short).size === values.length ? short : values.map(String);
}

export class Chart {
  #readout = h('span', { class: 'readout' });
  #canvas = h('div', { class: 'canvas', tabindex: 0, role: 'img', onkeydown: (event) => this.#press(event) });
  #ended = new AbortController();
  #resizing = new ResizeObserver(() => this.#chart.setSize(this.#size()));
  #colour = palette();
  #chart;
  #shown;
  #pick;

  /** The window that the keys have gone to. Many may share the cursor's pixel. */
  #stepped = null;

  /**
   * @param shown the `plot`, and what `loadSeries` gives
   * @param pick gets a range that the user zooms to
   */
  constructor(parent, shown, pick) {
    const { name, origin, band, blank, lanes = 0 } = shown.plot;
    this.#shown = shown;
    this.#pick = pick;
    this.#canvas.classList.toggle('blank', blank === true);
    this.#canvas.style.setProperty('--lanes', `${lanes * LANE_HEIGHT}px`);
    this.#canvas.onfocus = () => (this.#readout.ariaLive = 'polite');
    this.#canvas.onblur = () => (this.#readout.ariaLive = null);
    this.#canvas.ariaLabel = `Chart of ${name}. The arrow keys step through its windows, plus and minus zoom, and the table below lists them.`;
    this.element = parent.appendChild(
      h('figure', { class: 'chart' },
        h('figcaption', {},
          h('b', {}, visible(name)),
          h('span', { class: 'faint' }, origin && visible(`${origin.function}(${origin.input})`), band && ' with min and max'),
          this.#readout),
        this.#canvas));
    this.#chart = new uPlot(this.#options(), this.#data(), this.#canvas);
    this.#followTouch();
    this.#resizing.observe(this.#canvas);
    addEventListener('theme', () => {
      this.#colour = palette();
      this.#chart.redraw();
    }, { signal: this.#ended.signal });
  }

  #options() {
    const { blank, lanes = 0 } = this.#shown.plot;
    const axis = { font: FONT, stroke: () => this.#colour.faint, grid: { stroke: () => this.#colour.grid, width: 1 }, ticks: { show: false }, gap: 4 };
    return {
      ...this.#size(),
      ms: 1,
      tzDate: (time) => uPlot.tzDate(new Date(time), zone()),
      padding: [6 + lanes * LANE_HEIGHT, 24, 0, blank ? 24 : 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { setScale: false }, sync: { key: 'series', filters: { pub: (type) => type === 'mousemove' || type === 'mouseleave' } } },
      scales: { x: { range: () => [this.#shown.range.from, this.#shown.range.to] }, y: { range: (chart, low, high) => [low, high] } },
      axes: [
        { ...axis, size: 24, space: 80, values: timeLabels },
        { ...axis, show: !blank, space: 28, values: valueLabels, size: (chart, labels) => Math.max(52, ...(labels ?? []).map((label) => 12 + 7 * label.length)) },
      ],
      series: [{}, { paths: () => null, points: { show: false } }],
      hooks: { draw: [(chart) => paint(chart, this.#shown, this.#colour)], setCursor: [() => this.#read()], ready: [() => this.#read()], setSelect: [(chart) => this.#picked(chart.select)] },
    };
  }

  #levels() {
    const { plot, windows } = this.#shown;
    const values = [plot.name, ...(plot.band ?? [])].flatMap((name) => windows.map((window) => numberIn(window, name))).filter((value) => value !== null);
    const [low, high] = values.length ? [Math.min, Math.max].map((pick) => values.reduce((one, other) => pick(one, other))) : [0, 0];
    if (plot.bars) return [Math.min(0, 1.15 * low), Math.max(0, 1.15 * high) || (low < 0 ? 0 : 1)];
    const margin = 0.15 * (high - low) || Math.abs(high) / 100 || 1;
    return [low - margin, high + margin];
  }

  #size() {
    return { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
  }

  /** uPlot draws none of the rows, so it gets only the corners. */
  #data() {
    return [[this.#shown.range.from, this.#shown.range.to], this.#levels()];
  }

  /** The middle of the part that is in the range. */
  #middle({ left, to }) {
    const { range } = this.#shown;
    return (Math.max(left, range.from) + Math.min(to, range.to)) / 2;
  }

  /** NaN while there is no cursor. */
  #time() {
    const { left } = this.#chart.cursor;
    return left >= 0 ? this.#chart.posToVal(left, 'x') : NaN;
  }

  /** The window under the cursor or nearest to it. Without a cursor, the last one. */
  #window() {
    const time = this.#time();
    const distance = ({ left, to }) => Math.max(left - time, time - to, 0);
    return this.#shown.windows.reduce((best, window) => (best && distance(best) < distance(window) ? best : window), null);
  }

  /** Tells of what lies under the cursor, with all digits. */
  #read() {
    const { plot, gaps, lanes } = this.#shown;
    const time = this.#time();
    const holdsTime = ({ from, to }) => from <= time && time < to;
    const gap = gaps.find(holdsTime);
    const window = gap || plot.blank ? null : (this.#stepped ?? this.#window());
    const value = (name) => (numberIn(window, name) === null ? '–' : String(window.values.get(name)));
    const episodes = lanes.filter(({ isOwn }) => plot.lanes && (plot.blank || !isOwn))
      .flatMap(({ pipeline, episodes: all }) => all.filter(holdsTime).map((episode) => tag('episode', `${pipeline.name} ${spanName(episode)}`)));
    update(this.#readout,
      episodes,
      gap && [h('span', { class: 'faint' }, spanName(gap)), h('b', {}, 'no rows')],
      window && [
        h('span', { class: 'faint' }, spanName(window), !window.sent && ', open', window.estimated && ', estimated'),
        h('b', {}, value(plot.name)),
        plot.band && h('span', { class: 'faint' }, plot.band.map(value).join(' to ')),
      ]);
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { windows, range } = this.#shown;
    const at = windows.indexOf(this.#stepped ?? this.#window());
    const window = windows[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: windows.length - 1 }[event.key]];
    const factor = { '+': 0.5, '=': 0.5, '-': 2 }[event.key];
    if (window) this.#stepTo(window);
    if (factor) this.#pick(scaled(range, factor, this.#time() || undefined));
    if (window || factor) event.preventDefault();
  }

  #stepTo(window) {
    this.#stepped = window;
    this.#chart.setCursor({ left: this.#chart.valToPos(this.#middle(window), 'x'), top: 1 });
  }

  #picked({ left, width }) {
    this.#chart.setSelect({ left: 0, width: 0 }, false);
    if (width > LEAST_DRAG) this.#pick({ from: this.#chart.posToVal(left, 'x'), to: this.#chart.posToVal(left + width, 'x') });
  }

  /** uPlot follows only a mouse. A finger reads where it touches, and picks what it drags across. */
  #followTouch() {
    const { over } = this.#chart;
    let start = null;
    const place = (event) => Math.min(Math.max(event.clientX - over.getBoundingClientRect().left, 0), over.clientWidth);
    const dragged = (event) => ({ left: Math.min(start, place(event)), width: Math.abs(place(event) - start), top: 0, height: over.clientHeight });
    over.onpointerdown = (event) => {
      this.#stepped = null;
      start = event.pointerType === 'touch' && event.isPrimary ? place(event) : null;
      if (start !== null) this.#chart.setCursor({ left: start, top: 1 });
    };
    over.onpointermove = (event) => {
      this.#stepped = null;
      if (start !== null) this.#chart.setSelect(dragged(event), false);
    };
    over.onpointerup = over.onpointercancel = (event) => {
      if (start !== null) this.#picked(event.type === 'pointerup' ? dragged(event) : { width: 0 });
      start = null;
    };
  }

  focus() {
    this.#canvas.focus({ preventScroll: true });
  }

  show(shown) {
    const stepped = this.#stepped && shown.windows.find(({ start }) => start === this.#stepped.start);
    this.#shown = shown;
    this.#stepped = stepped;
    this.#chart.batch(() => this.#chart.setData(this.#data()));
    if (stepped) this.#stepTo(stepped);
    else this.#read();
  }

  remove() {
    this.#ended.abort();
    this.#resizing.disconnect();
    this.#chart.destroy();
    this.element.remove();
  }
}
