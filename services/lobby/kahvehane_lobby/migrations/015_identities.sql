-- Who a player is at an OpenID Connect provider. A site may change its provider, so the issuer is in the key.
CREATE TABLE identities (
    issuer text NOT NULL,
    subject text NOT NULL,
    player text NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (issuer, subject),
    UNIQUE (player, issuer)
);

-- Stands for the identity of an erased player while their ban or mute lasts.
CREATE TABLE restricted_identities (
    hash bytea PRIMARY KEY,
    player text NOT NULL REFERENCES players ON DELETE CASCADE
);

-- When the session's holder last proved who they are: by password, at the provider, or by a recovery link.
ALTER TABLE sessions ADD confirmed_at timestamptz NOT NULL DEFAULT '-infinity';

CREATE TABLE recovery_links (
    player text PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    secret_hash bytea NOT NULL UNIQUE,
    at timestamptz NOT NULL DEFAULT now(),
    moderator text
);

-- An account need not have a password.
DROP INDEX accounts_without_keys;
CREATE INDEX accounts_without_keys ON players (id)
    WHERE registered_at IS NOT NULL AND name <> '' AND (name_key IS NULL OR skeleton IS NULL);
