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

{% if has_backup_key %}
key=/etc/kahvehane/backup-key
if [ ! -e $key ]; then
    echo "The outside copies cannot be opened without the key in $PWD/backup-key."
    echo "Save it off this machine. Then paste it here, from the place where you saved it:"
    read -r saved || true
    if [ "$(printf %s "$saved" | tr -d '\r')" != "$(cat backup-key)" ]; then
        echo "That is not the key, so nothing was installed." >&2
        exit 1
    fi
elif ! cmp -s backup-key $key; then
    echo "Kept $key, which opens the copies so far. The one in $PWD is not in use."
fi

{% endif %}
for package in caddy restic; do
    command -v $package > /dev/null || { apt-get update && apt-get install --yes $package; }
done
id kahvehane > /dev/null 2>&1 ||
    useradd --system --user-group --home-dir /var/lib/kahvehane --shell /usr/sbin/nologin kahvehane
(umask 022; KAHVEHANE_PROGRAMS=/var/cache/kahvehane {{ program | shell }} setup)

install -d -o kahvehane -g kahvehane -m 700 /var/lib/kahvehane /var/backups/kahvehane
install -d -m 755 /etc/kahvehane
[ -e $installed ] || install -m 600 settings.env /etc/kahvehane/
{% if has_backup_key %}
[ -e $key ] || install -o kahvehane -g kahvehane -m 400 backup-key $key
# A site that had no outside copies gets their settings.
grep -q '^KAHVEHANE_BACKUP_URL=' $installed || grep '^KAHVEHANE_BACKUP_' settings.env >> $installed
{% endif %}
diff $installed settings.env || echo "Kept your $installed. Add the lines marked > yourself, if you want them."
{% if backup_folder %}
install -d -o kahvehane -g kahvehane -m 700 {{ backup_folder | shell }}
{% endif %}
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
