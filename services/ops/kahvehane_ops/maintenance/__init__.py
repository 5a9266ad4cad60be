"""An operator's work on the whole log. It can be done while the site runs, and while it is stopped."""
