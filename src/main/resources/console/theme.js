// Light or dark: the system's choice, until the user makes another.

const STORED = 'weir.theme';
const system = matchMedia('(prefers-color-scheme: dark)');

const systemTheme = () => (system.matches ? 'dark' : 'light');
const otherTheme = () => (document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark');

export function offerThemes(button) {
  function apply() {
    document.documentElement.dataset.theme = localStorage.getItem(STORED) ?? systemTheme();
    button.textContent = otherTheme() === 'dark' ? 'Dark' : 'Light';
    button.ariaLabel = `${button.textContent} theme`;
    dispatchEvent(new Event('theme'));
  }
  button.onclick = () => {
    if (otherTheme() === systemTheme()) localStorage.removeItem(STORED);
    else localStorage.setItem(STORED, otherTheme());
    apply();
  };
  system.onchange = apply;
  apply();
}

/** The style sheet's colours by name, for a canvas. */
export function colours(...names) {
  const probe = document.body.appendChild(document.createElement('i'));
  const pairs = names.map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(pairs);
}
