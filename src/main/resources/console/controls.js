// The small parts that the views are made of.
import { h } from './dom.js';

export const field = (label, control, kind = '') => h('label', { class: `field ${kind}` }, h('span', {}, label), control);

export const input = (name, value, attributes = {}) =>
  h('input', { name, value, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false', ...attributes });

export const check = (name, label, checked) =>
  h('label', { class: 'check' }, h('input', { type: 'checkbox', name, checked }), label);

/** An option is a value, or a value and its label. A chosen value that is not among them is added. */
export function select(name, options, chosen) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  if (!pairs.some(([value]) => value === chosen)) pairs.push([chosen, chosen]);
  return h('select', { name }, pairs.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));
}

export const button = (label, onclick, attributes = {}) => h('button', { type: 'button', onclick, ...attributes }, label);

export const tag = (kind, text) => h('span', { class: `tag ${kind}` }, text);

export const heading = (title, ...aside) => h('div', { class: 'heading' }, h('h1', {}, title), h('p', {}, aside));

export const empty = (title, ...advice) => h('div', { class: 'empty' }, h('strong', {}, title), h('p', {}, advice));

export const note = (...text) => h('p', { class: 'note' }, text);

export const problem = (title, ...details) =>
  h('div', { class: 'problem', role: 'alert' }, h('strong', {}, title), h('div', { class: 'lines' }, details));

/** Calls the action with the form's values whenever they change. */
export function filters(action, ...controls) {
  const form = h('form', { class: 'filters', onsubmit: (event) => event.preventDefault() }, controls);
  form.oninput = (event) => action(Object.fromEntries(new FormData(form)), event.target.name);
  return form;
}
