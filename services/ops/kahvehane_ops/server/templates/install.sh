#!/bin/sh
# Puts these files in place and starts the site, on Debian or Ubuntu. It can be run again.
set -eu
cd "$(dirname "$0")"
[ "$(id -u)" = 0 ] || { echo "Run this as root: sudo sh $0" >&2; exit 1; }

installed=/etc/kahvehane/settings.env
addresses() { grep -E '^KAHVEHANE_(PORT|PUBLIC_URL)=' "$1" | sort; }
if [ -e $installed ] && [ "$(addresses $installed)" != "$(addresses settings.env)" ]; then
    echo "$installed has another domain or port. Change those lines to match settings.env here." >&2
    exit 1
fi

command -v caddy > /dev/null || { apt-get update && apt-get install --yes caddy; }
id kahvehane > /dev/null 2>&1 ||
    useradd --system --user-group --home-dir /var/lib/kahvehane --shell /usr/sbin/nologin kahvehane
(umask 022; KAHVEHANE_PROGRAMS=/var/cache/kahvehane {{ program | shell }} setup)

install -d -o kahvehane -g kahvehane -m 700 /var/lib/kahvehane /var/backups/kahvehane
install -d -m 755 /etc/kahvehane
if [ -e $installed ]; then
    diff $installed settings.env || echo "Kept $installed as it is. Add the lines marked > yourself, if you want them."
else
    install -m 600 settings.env /etc/kahvehane/
fi
{% for name in own_files %}
install -m 644 {{ name | shell }} /etc/kahvehane/
{% endfor %}
install -m 755 kahvehane-admin /usr/local/sbin/
install -m 644 kahvehane.service kahvehane-backup.service kahvehane-backup.timer /etc/systemd/system/
# A Caddyfile that was there is kept beside the new one, as Caddyfile.~1~ and so on.
install -D -m 644 --compare --backup=numbered Caddyfile /etc/caddy/Caddyfile

systemctl daemon-reload
systemctl enable kahvehane caddy kahvehane-backup.timer
systemctl restart kahvehane caddy kahvehane-backup.timer
echo "https://{{ domain }}{{ base_path }} opens within a minute. Then take the first backup, and check the site:"
echo "  sudo systemctl start kahvehane-backup && sudo kahvehane-admin doctor"
