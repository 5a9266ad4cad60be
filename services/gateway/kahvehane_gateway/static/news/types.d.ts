type LiveTable = Socket["MyTable"];
type UrgentNotice = Socket["UrgentNotice"];
type NewsFrame = Socket["NewsFrame"];

/** The service worker's words, which the server puts before it. */
declare const WORDS: Record<string, any>;
