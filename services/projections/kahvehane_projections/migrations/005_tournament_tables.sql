ALTER TABLE tables ADD tournament text;
