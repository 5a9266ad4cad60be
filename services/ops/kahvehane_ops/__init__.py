"""Running a site: local servers, backups, maintenance, one-server files and load."""
