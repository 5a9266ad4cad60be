"""The moderators' charts of how the site has run."""
