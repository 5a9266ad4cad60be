-- Who a player is at an OpenID Connect provider. A site may change its provider, so the issuer is in the key.
CREATE TABLE identities (
    issuer text NOT NULL,
    subject text NOT NULL,
    player text NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (issuer, subject),
    UNIQUE (player, issuer)
);
