// Asks for the service's token.
import { hasToken, setToken } from './api.js';
import { field, input, problem } from './controls.js';
import { h } from './dom.js';

export function tokenForm(proceed) {
  // It has no name, so that no submission could put it in an address.
  const box = input(null, '', { type: 'password', required: true, pattern: '[ -~]+', title: 'ASCII characters only' });
  const onsubmit = (event) => {
    event.preventDefault();
    setToken(box.value.trim());
    proceed();
  };
  return [
    h('form', { class: 'token', onsubmit },
      h('h1', {}, 'This service needs its token'),
      h('p', { class: 'faint' }, 'It is the ', h('code', {}, 'http.token'), ' of the config. This tab keeps it until you close it.'),
      hasToken() && problem('That token was refused'),
      field('Token', box),
      h('button', { class: 'primary' }, 'Continue')),
  ];
}
