"""Help, languages, and the site's own name, colours and documents."""
