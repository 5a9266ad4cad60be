"""Reports, what moderators do about them, and invitations to the site."""
