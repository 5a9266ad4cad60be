type NewsFrame = { type: "inbox"; unread: number } | { type: "open_tables" } | RefusedFrame;

/** Only in the service worker. */
declare const WORDS: Record<string, string>;
