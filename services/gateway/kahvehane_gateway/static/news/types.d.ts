type LiveTable = Socket["MyTable"];
type NewsFrame = Socket["NewsFrame"];

/** The service worker's words, which the server puts before it. */
declare const WORDS: Record<string, string>;
