// The server writes a time in the site's zone, and this puts it into the reader's.

export function localiseTimes() {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  for (const time of document.querySelectorAll("time")) time.textContent = format.format(Number(time.dataset.at));
}
