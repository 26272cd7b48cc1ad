// Makes and updates elements. Text only ever becomes a text node.

const SVG_TAGS = new Set(['svg', 'path']);

/** An attribute that is null or false is left out. `style` is an object, and `on...` is a handler. */
export function h(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'style') {
      Object.assign(element.style, value);
    } else if (name.startsWith('on')) {
      element[name] = value;
    } else if (value != null && value !== false) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  element.append(...nodes(children));
  return element;
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

/** Changes only what differs, so that a refresh keeps the focus, the selection and the scroll position. */
export function update(parent, ...children) {
  const wanted = nodes(children);
  const present = [...parent.childNodes];
  present.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((node, at) => (present[at] ? patch(present[at], node) : parent.append(node)));
}

function patch(node, wanted) {
  if (node.nodeName !== wanted.nodeName) {
    node.replaceWith(wanted);
  } else if (node instanceof Text) {
    if (node.data !== wanted.data) node.data = wanted.data;
  } else {
    for (const name of node.getAttributeNames()) {
      if (!wanted.hasAttribute(name)) node.removeAttribute(name);
    }
    for (const { name, value } of wanted.attributes) {
      if (name === 'style') node.style.cssText = value;
      else if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    }
    node.onclick = wanted.onclick;
    update(node, [...wanted.childNodes]);
  }
}
