// Draws windows on a chart's canvas, each across the time that it covers.
import { isNumber } from './format.js';
import { colours } from './theme.js';

export const palette = () => colours('accent', 'band', 'corrected', 'bad', 'reset', 'faint', 'grid', 'hatch', 'estimated', 'episode', 'ink');

export const FONT = '11px Inter, system-ui, sans-serif';
export const LANE_HEIGHT = 18;

/** The window's number in that column, or null. */
export function numberIn(window, name) {
  const value = window.values.get(name);
  return isNumber(value) ? Number(value) : null;
}

/** The first chart has all of them, and the others those of their own counter. */
const verdictsOn = ({ plot, verdicts }) => verdicts.filter(({ counter }) => counter === plot.origin?.input || 'lanes' in plot);

export function paint(chart, shown, colour) {
  const { plot, windows, gaps, lanes, range, beginsAt } = shown;
  const { ctx: pen, bbox: box } = chart;
  const dot = devicePixelRatio;
  // A canvas drops what lies very far outside it, as the edges of a long row do in a short range.
  const x = (time) => Math.min(Math.max(Math.round(chart.valToPos(time, 'x', true)), -box.width), 3 * box.width);
  const y = (value) => Math.round(chart.valToPos(value, 'y', true));
  const bottom = box.top + box.height;

  function line(stroke, width, dashes, ...points) {
    Object.assign(pen, { strokeStyle: stroke, lineWidth: width * dot });
    pen.setLineDash(dashes.map((length) => length * dot));
    pen.beginPath();
    points.forEach((point) => pen.lineTo(...point));
    pen.stroke();
  }

  function fill(style, alpha, left, right, top, base) {
    Object.assign(pen, { fillStyle: style, globalAlpha: alpha });
    pen.fillRect(left, top, Math.max(right - left, dot), base - top);
    pen.globalAlpha = 1;
  }

  function hatch(stroke, left, right, top, base) {
    const [start, end, height] = [Math.max(left, box.left), Math.min(right, box.left + box.width), base - top];
    pen.save();
    pen.beginPath();
    pen.rect(start, top, Math.max(end - start, dot), height);
    pen.clip();
    for (let at = start - height; at < end; at += 7 * dot) line(stroke, 1, [], [at, base], [at + height, top]);
    pen.restore();
  }

  function disc(style, radius, across, down) {
    pen.fillStyle = style;
    pen.beginPath();
    pen.arc(across, down, radius * dot, 0, 2 * Math.PI);
    pen.fill();
  }

  function figure(window, before) {
    const value = numberIn(window, plot.name);
    if (value === null) return;
    const [left, right, level] = [x(window.left), x(window.to), y(value)];
    const [low, high] = (plot.band ?? []).map((name) => numberIn(window, name));
    const tone = window.estimated ? colour.estimated : window.corrected ? colour.corrected : null;
    const stroke = tone ?? colour.accent;
    const inset = plot.bars && right - left > 6 * dot ? dot : 0;
    const dashes = !window.sent || window.open ? [5, 3] : window.estimated ? [2, 2] : [];
    const [shade, alpha] = tone ? [tone, 0.2] : [colour.band, window.sent ? 1 : 0.4];
    if (plot.bars && !window.short) fill(shade, alpha, left + inset, right - inset, level, y(0));
    if (low != null && high != null) fill(shade, alpha, left, right, y(high), y(low));
    if (window.short && plot.bars) hatch(colour.bad, left + inset, right - inset, Math.min(level, y(0)), Math.max(level, y(0)));
    const previous = before && numberIn(before, plot.name);
    // Rows without a span are points, and nothing is known of the time between them.
    if (window.from === window.to) disc(stroke, 2, left, level);
    else if (!plot.bars && previous != null && before.to === window.left) line(colour.accent, 1, dashes, [left, y(previous)], [left, level]);
    line(window.short ? colour.bad : stroke, 2, dashes, [left + inset, level], [Math.max(right - inset, left + dot), level]);
  }

  function marks(window) {
    const [left, right] = [x(window.left), x(window.to)];
    if (window.corrected) {
      fill(colour.corrected, 0.07, left, right, box.top, bottom);
      disc(colour.corrected, 3, (left + right) / 2, box.top + 5 * dot);
    }
    if (window.reset) {
      line(colour.faint, 1, [2, 3], [x(window.end), box.top], [x(window.end), bottom]);
      line(colour.reset, 1.5, [], [right, box.top], [right, bottom]);
    }
  }

  function triangle(across) {
    pen.fillStyle = colour.reset;
    pen.beginPath();
    [[-5, 0], [0, -9], [5, 0]].forEach(([right, down]) => pen.lineTo(across + right * dot, bottom + down * dot));
    pen.fill();
  }

  function lane({ pipeline, episodes, isOwn }, at) {
    const top = box.top - (lanes.length - at) * LANE_HEIGHT * dot;
    const base = top + (LANE_HEIGHT - 3) * dot;
    if (!isOwn) episodes.forEach(({ from, to }) => fill(colour.episode, 0.07, x(from), x(to), box.top, bottom));
    if (!plot.lanes) return;
    fill(colour.grid, 1, box.left, box.left + box.width, top, base);
    for (const { from, to, open } of episodes) {
      fill(colour.episode, open ? 0.2 : 0.4, x(from), x(to), top, base);
      line(colour.episode, 1, [], [x(from), top], [x(from), base]);
      if (open) line(colour.episode, 2, [5, 3], [x(from), base - dot], [x(to), base - dot]);
    }
    Object.assign(pen, { fillStyle: colour.ink, font: FONT.replace('11', 11 * dot), textAlign: 'left', textBaseline: 'middle' });
    pen.fillText(pipeline.name, box.left + 5 * dot, (top + base) / 2);
  }

  pen.save();
  pen.beginPath();
  pen.rect(box.left, 0, box.width, bottom);
  pen.clip();
  if (beginsAt !== null && beginsAt > range.from) fill(colour.hatch, 0.25, box.left, x(beginsAt), box.top, bottom);
  lanes.forEach(lane);
  gaps.forEach((gap) => hatch(colour.hatch, x(gap.from), x(gap.to), box.top, bottom));
  windows.forEach((window, at) => figure(window, windows[at - 1]));
  windows.forEach(marks);
  verdictsOn(shown).forEach(({ time }) => triangle(x(time)));
  pen.restore();
}
