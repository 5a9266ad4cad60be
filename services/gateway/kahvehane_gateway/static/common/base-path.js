// The path that the site lives under, such as /games. Scripts name a page by its path within the site.

/** Empty for a site at the root. */
export const BASE_PATH = document.documentElement.dataset.basePath ?? "";

/** The address to hand to the browser for a path such as "/clubs". @param {string} path */
export const withBase = (path) => BASE_PATH + path;

/** This page's path within the site. */
export const currentPath = () => location.pathname.slice(BASE_PATH.length);
