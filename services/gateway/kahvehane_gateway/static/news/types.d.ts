interface LiveTable {
  table: string;
  game: string;
  begun: boolean;
  seat: number | null;
  my_turn: boolean;
  tournament: string | null;
}

type NewsFrame =
  | { type: "inbox"; unread: number }
  | { type: "moderation"; unseen: number }
  | { type: "live_tables"; tables: LiveTable[] }
  | { type: "open_tables" | "friends" | "community" }
  | { type: "refused" };

/** The service worker's words, which the server puts before it. */
declare const WORDS: Record<string, string>;
