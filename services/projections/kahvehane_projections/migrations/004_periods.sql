-- Months, years and the Elo ranking are read from the shares that counted.
CREATE INDEX shares_counted ON shares (game, ended_at) INCLUDE (player, won, cekirdek) WHERE rating IS NOT NULL;
CREATE INDEX standings_by_rating ON standings (game, rating DESC);
