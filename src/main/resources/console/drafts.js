// What the user has written in Try. It lasts as long as the tab, also over a reload.

const STORED = 'weir.drafts';

/** By name, in the order in which they were begun. */
export const drafts = new Map(JSON.parse(sessionStorage.getItem(STORED)));

export const newDraftName = () => `Your draft ${drafts.size + 1}`;

/** Returns false if the browser has no room for it, so that it will not outlast a reload. */
export function keepDraft(name, draft) {
  drafts.set(name, { ...draft, editedAt: Date.now() });
  try {
    sessionStorage.setItem(STORED, JSON.stringify([...drafts]));
    return true;
  } catch {
    return false;
  }
}

export const lastDraftName = () => [...drafts].sort(([, one], [, other]) => one.editedAt - other.editedAt).at(-1)?.[0];
