// Draws windows on a chart's canvas, each across the time that it covers.
import { colours } from './theme.js';

export const palette = () => colours('accent', 'band', 'corrected', 'bad', 'reset', 'faint', 'grid', 'hatch');

/** The window's number in that column, or null. */
export function numberIn(window, name) {
  const value = window.values.get(name);
  return typeof value === 'number' || typeof value === 'bigint' ? Number(value) : null;
}

export function paint(chart, { plot, windows, gaps }, colour) {
  const { ctx: pen, bbox: box } = chart;
  const dot = devicePixelRatio;
  const x = (time) => Math.round(chart.valToPos(time, 'x', true));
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
    const [left, right, level] = [x(window.from), x(window.to), y(value)];
    const [low, high] = (plot.band ?? []).map((name) => numberIn(window, name));
    const stroke = window.revision > 0 ? colour.corrected : colour.accent;
    const inset = plot.bars && right - left > 6 * dot ? dot : 0;
    const dashes = window.sent ? [] : [3, 3];
    const [shade, alpha] = window.revision > 0 ? [colour.corrected, 0.25] : [colour.band, window.sent ? 1 : 0.4];
    if (plot.bars && !window.short) fill(shade, alpha, left + inset, right - inset, level, y(0));
    if (low != null && high != null) fill(shade, alpha, left, right, y(high), y(low));
    if (window.short && plot.bars) hatch(colour.bad, left + inset, right - inset, Math.min(level, y(0)), Math.max(level, y(0)));
    const previous = before && numberIn(before, plot.name);
    // Rows without a span are points, and nothing is known of the time between them.
    if (window.from === window.to) disc(stroke, 2, left, level);
    else if (!plot.bars && previous != null && before.to === window.from) line(colour.accent, 1, dashes, [left, y(previous)], [left, level]);
    line(window.short ? colour.bad : stroke, 2, dashes, [left + inset, level], [Math.max(right - inset, left + dot), level]);
  }

  function marks(window) {
    const [left, right] = [x(window.from), x(window.to)];
    if (window.revision > 0) {
      fill(colour.corrected, 0.07, left, right, box.top, bottom);
      disc(colour.corrected, 3, (left + right) / 2, box.top + 5 * dot);
    }
    if (window.reset) {
      line(colour.faint, 1, [2, 3], [x(window.end), box.top], [x(window.end), bottom]);
      line(colour.reset, 1.5, [], [right, box.top], [right, bottom]);
    }
  }

  pen.save();
  pen.beginPath();
  pen.rect(box.left, box.top, box.width, box.height);
  pen.clip();
  gaps.forEach((gap) => hatch(colour.hatch, x(gap.from), x(gap.to), box.top, bottom));
  windows.forEach((window, at) => figure(window, windows[at - 1]));
  windows.forEach(marks);
  pen.restore();
}
