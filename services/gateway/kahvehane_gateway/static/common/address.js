// Keeping the turn or position on show in the address, so that a reload or a shared link opens at it.

let timer = 0;

/** After a pause, since browsers refuse a page that does this a hundred times in a few seconds. @param {number | string} place */
export function showInAddress(place) {
  clearTimeout(timer);
  timer = setTimeout(() => history.replaceState(null, "", `#${place}`), 150);
}
