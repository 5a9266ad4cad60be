// A first game's guide: one lesson at a time, each when the real game first calls for it.

import { currentPath, withBase } from "./base-path.js";
import { byId } from "./dom.js";
import { localStore } from "./storage.js";

/** @param {import("./table-client.js").TableClient} client */
export async function startGuide(client) {
  const guide = byId("guide");
  const key = `guide-${client.page.table}`; // while it is stored, page.js brings the guide back
  if (!localStore.getItem(key)) localStore.setItem(key, "[]");
  /** @type {Lesson[]} */
  const lessons = (await import(withBase(guide.dataset.lessons ?? ""))).lessonsFor(client.game, client);
  const learnt = new Set(JSON.parse(localStore.getItem(key) ?? "[]"));
  /** @type {Lesson | undefined} */
  let shown;

  function learn() {
    learnt.add(shown?.name);
    localStore.setItem(key, JSON.stringify([...learnt]));
  }

  /** @param {Lesson} lesson */
  const isDue = ({ name, when }) => !learnt.has(name) && (when ? when() : !client.table.outcome);

  function draw() {
    if (!client.table?.round) return;
    if (shown?.until?.()) learn();
    shown = guide.hidden ? undefined : lessons.find(isDue);
    for (const words of /** @type {NodeListOf<HTMLElement>} */ (guide.querySelectorAll("[data-lesson]")))
      words.hidden = words.dataset.lesson !== (shown?.name ?? "");
    byId("understood").hidden = !shown;
    for (const each of document.querySelectorAll("[data-explained]")) each.removeAttribute("data-explained");
    for (const each of shown?.about ? document.querySelectorAll(shown.about) : [])
      each.setAttribute("data-explained", "");
  }

  function close() {
    guide.hidden = true;
    localStore.removeItem(key);
    history.replaceState(null, "", withBase(currentPath()));
    draw();
  }

  byId("understood").onclick = () => {
    if (shown === lessons.at(-1)) return close();
    learn();
    draw();
  };
  byId("skip-guide").onclick = close;
  client.watch(draw);
  draw();
}
