// One figure of a series over time. uPlot gives it axes, a cursor and a way to pick a range.
import { h, update } from './dom.js';
import { number, visible } from './format.js';
import { numberIn, paint, palette } from './paint.js';
import { moment, stretch, zone } from './time.js';
import uPlot from './uplot.js';

const FONT = '11px Inter, system-ui, sans-serif';
const DAY = 86_400_000;
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

const middle = (window) => (window.from + window.to) / 2;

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
  #canvas = h('div', { class: 'canvas', tabindex: 0, role: 'img', onkeydown: (event) => this.#step(event) });
  #ended = new AbortController();
  #resizing = new ResizeObserver(() => this.#chart.setSize(this.#size()));
  #colour = palette();
  #chart;
  #shown;

  /**
   * @param shown the `plot`, and the `windows`, `gaps` and `range` of its series
   * @param pick gets the ends of a range that the user drags across
   */
  constructor(parent, shown, pick) {
    const { name, origin, band } = shown.plot;
    this.#shown = shown;
    this.#canvas.ariaLabel = `Chart of ${name}. The arrow keys step through its windows, and the table below lists them.`;
    this.element = parent.appendChild(
      h('figure', { class: 'chart' },
        h('figcaption', {},
          h('b', {}, visible(name)),
          h('span', { class: 'faint' }, origin && visible(`${origin.function}(${origin.input})`), band && ' with min and max'),
          this.#readout),
        this.#canvas));
    this.#chart = new uPlot(this.#options(pick), this.#data(), this.#canvas);
    this.#resizing.observe(this.#canvas);
    addEventListener('theme', () => {
      this.#colour = palette();
      this.#chart.redraw();
    }, { signal: this.#ended.signal });
  }

  #options(pick) {
    const axis = { font: FONT, stroke: () => this.#colour.faint, grid: { stroke: () => this.#colour.grid, width: 1 }, ticks: { show: false }, gap: 4 };
    const picked = (chart) => {
      const { left, width } = chart.select;
      if (width > 4) pick(chart.posToVal(left, 'x'), chart.posToVal(left + width, 'x'));
    };
    return {
      ...this.#size(),
      ms: 1,
      tzDate: (time) => uPlot.tzDate(new Date(time), zone()),
      padding: [6, 24, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { setScale: false }, sync: { key: 'series', filters: { pub: (type) => type === 'mousemove' || type === 'mouseleave' } } },
      scales: { x: { range: () => [this.#shown.range.from, this.#shown.range.to] }, y: { range: (chart, low, high) => this.#levels(low, high) } },
      axes: [
        { ...axis, size: 24, space: 80, values: timeLabels },
        { ...axis, space: 28, values: valueLabels, size: (chart, labels) => Math.max(52, ...(labels ?? []).map((label) => 12 + 7 * label.length)) },
      ],
      series: [{}, ...Array.from({ length: 3 }, () => ({ paths: () => null, points: { show: false } }))],
      hooks: { draw: [(chart) => paint(chart, this.#shown, this.#colour)], setCursor: [() => this.#read()], ready: [() => this.#read()], setSelect: [picked] },
    };
  }

  #levels(low, high) {
    if (this.#shown.plot.bars) return [Math.min(0, 1.15 * low), Math.max(0, 1.15 * high) || (low < 0 ? 0 : 1)];
    const margin = 0.15 * (high - low) || Math.abs(high) / 100 || 1;
    return [low - margin, high + margin];
  }

  #size() {
    return { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
  }

  #data() {
    const { plot, windows } = this.#shown;
    const names = [plot.name, ...(plot.band ?? [plot.name, plot.name])];
    return [windows.map(middle), ...names.map((name) => windows.map((window) => numberIn(window, name)))];
  }

  /** Tells of the window under the cursor, or of the last one. */
  #read() {
    const { plot, windows, gaps } = this.#shown;
    const { idx, left } = this.#chart.cursor;
    const time = left >= 0 ? this.#chart.posToVal(left, 'x') : NaN;
    const gap = gaps.find(({ from, to }) => from <= time && time < to);
    const window = windows.find(({ from, to }) => from <= time && time < to) ?? windows[idx] ?? windows.at(-1);
    const value = (name) => (numberIn(window, name) === null ? '–' : number(window.values.get(name)));
    const { from, to } = gap ?? window;
    update(this.#readout,
      h('span', { class: 'faint' }, from === to ? moment(from) : stretch(from, to), !gap && !window.sent && ', open'),
      h('b', {}, gap ? 'no rows' : value(plot.name)),
      !gap && plot.band && h('span', { class: 'faint' }, plot.band.map(value).join(' to ')));
  }

  #step(event) {
    const { windows } = this.#shown;
    const at = this.#chart.cursor.idx ?? windows.length - 1;
    const window = windows[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: windows.length - 1 }[event.key]];
    if (window) {
      event.preventDefault();
      this.#chart.setCursor({ left: this.#chart.valToPos(middle(window), 'x'), top: 1 });
    }
  }

  show(shown) {
    this.#shown = shown;
    this.#chart.setData(this.#data());
    this.#read();
  }

  remove() {
    this.#ended.abort();
    this.#resizing.disconnect();
    this.#chart.destroy();
    this.element.remove();
  }
}
