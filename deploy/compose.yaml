# DOMAIN=example.org ./make-secrets, then: docker compose up --detach --build
name: kahvehane

x-settings: &settings
  KAHVEHANE_NATS_URL: nats://nats-0.nats:4222,nats://nats-1.nats:4222,nats://nats-2.nats:4222
  KAHVEHANE_NATS_PASSWORD_FILE: /run/secrets/nats-password
  KAHVEHANE_PUBLIC_URL: https://${DOMAIN:?write DOMAIN=example.org to deploy/.env}
  KAHVEHANE_PROXY_HOPS: "1"
  # To sign in with a provider, write these and OIDC_CLIENT_SECRET to deploy/.env.
  KAHVEHANE_OIDC_ISSUER: ${OIDC_ISSUER:-}
  KAHVEHANE_OIDC_CLIENT_ID: ${OIDC_CLIENT_ID:-}
  KAHVEHANE_OIDC_LABEL: ${OIDC_LABEL:-}
  KAHVEHANE_PASSWORDS: ${PASSWORDS:-true}

x-with-database: &with-database
  <<: *settings
  KAHVEHANE_DATABASE_URL_FILE: /run/secrets/database-url
  KAHVEHANE_DATABASE_IS_DIRECT: "true"

x-with-archive: &with-archive
  <<: *with-database
  KAHVEHANE_ARCHIVE_URL: /archive

x-with-keys: &with-keys
  <<: *with-archive
  KAHVEHANE_DICE_KEY_FILE: /run/secrets/dice-keys
  KAHVEHANE_SIGNING_KEY_FILE: /run/secrets/signing-keys
  KAHVEHANE_BACKUP_KEY_FILE: /run/secrets/backup-key

# Docker's default is to keep a container's log for ever.
x-logging: &logging
  driver: json-file
  options: { max-size: 20m, max-file: "3" }

x-service: &service
  image: kahvehane
  pull_policy: never
  environment: *settings
  restart: unless-stopped
  logging: *logging
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  deploy: { replicas: 2 }
  depends_on:
    admin: { condition: service_completed_successfully }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:9100/healthz')"]
    interval: 10s

# Folders, because a reload would go on reading a single mounted file after it was replaced.
x-nats-config: &nats-config ./nats:/etc/kahvehane/nats:ro
x-nats-passwords: &nats-passwords
  type: bind
  source: ./secrets/nats
  target: /etc/kahvehane/secrets/nats
  read_only: true
  bind: { create_host_path: false }

x-nats: &nats
  image: nats:2.15.1-alpine
  command: [--config, /etc/kahvehane/nats/nats.conf]
  restart: unless-stopped
  logging: *logging
  healthcheck:
    # A node that has found its disk full writes no more until it is restarted.
    test:
      - CMD-SHELL
      - "! printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' | nc 127.0.0.1 8222 | grep -qE 'JetStream not enabled|write error' || kill 1"
    interval: 10s

services:
  # Makes the streams. Any operator's command runs here too: docker compose run --rm admin audit
  admin:
    image: kahvehane
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [provision, --nats-nodes, "3"]
    restart: on-failure
    logging: *logging
    volumes: ["archive:/archive"]
    environment: *with-keys
    env_file: secrets/backup.env
    secrets: &admins-secrets [{ source: nats-admin, target: nats-password }, database-url, dice-keys, signing-keys, backup-key]
    depends_on:
      postgres: { condition: service_healthy }
      nats-0: { condition: service_healthy }
      nats-1: { condition: service_healthy }
      nats-2: { condition: service_healthy }

  gateway:
    <<: *service
    command: [serve, gateway]
    environment:
      <<: *settings
      KAHVEHANE_OIDC_CLIENT_SECRET: ${OIDC_CLIENT_SECRET:-}
    secrets: [{ source: nats-gateway, target: nats-password }]
  lobby:
    <<: *service
    command: [serve, lobby]
    environment:
      <<: *with-database
      KAHVEHANE_ADDRESS_KEY_FILE: /run/secrets/address-key
      # For a webhook, write these two to deploy/.env.
      KAHVEHANE_WEBHOOK_URL: ${WEBHOOK_URL:-}
      KAHVEHANE_WEBHOOK_SECRET: ${WEBHOOK_SECRET:-}
    secrets: [{ source: nats-lobby, target: nats-password }, database-url, address-key]
  tavla:
    <<: *service
    command: [serve, tavla]
    secrets: [{ source: nats-tavla, target: nats-password }]
  okey:
    <<: *service
    command: [serve, okey]
    secrets: [{ source: nats-okey, target: nats-password }]
  dice:
    <<: *service
    command: [serve, dice]
    environment:
      <<: *settings
      KAHVEHANE_DICE_KEY_FILE: /run/secrets/dice-keys
    secrets: [{ source: nats-dice, target: nats-password }, dice-keys]
  clock:
    <<: *service
    command: [serve, clock]
    environment: *with-database
    secrets: [{ source: nats-clock, target: nats-password }, database-url]
  bots:
    <<: *service
    command: [serve, bots]
    environment: *with-database
    secrets: [{ source: nats-bots, target: nats-password }, database-url]
  notify:
    <<: *service
    command: [serve, notify]
    environment: *with-database
    secrets: [{ source: nats-notify, target: nats-password }, database-url]
  tournaments:
    <<: *service
    command: [serve, tournaments]
    environment: *with-database
    secrets: [{ source: nats-tournaments, target: nats-password }, database-url]
  projections:
    <<: *service
    command: [serve, projections]
    volumes: ["archive:/archive:ro"]
    environment:
      <<: *with-archive
      KAHVEHANE_SIGNING_KEY_FILE: /run/secrets/signing-keys
    secrets: [{ source: nats-projections, target: nats-password }, database-url, signing-keys]
  # It is the operator's command, because no service may delete from the log.
  archiver:
    <<: *service
    command: [archive, --repeat]
    deploy: { replicas: 1 }
    healthcheck: { disable: true }
    volumes: ["archive:/archive"]
    environment: *with-archive
    secrets: [{ source: nats-admin, target: nats-password }, database-url]
  # It idles until secrets/backup.env names a store. Its volume holds a plain copy of the site, keys included.
  offsite-backup:
    <<: *service
    command: [offsite-backup, --repeat, --folder, /backup]
    deploy: { replicas: 1 }
    volumes: ["archive:/archive:ro", "backup:/backup"]
    environment: *with-keys
    env_file: secrets/backup.env
    secrets: *admins-secrets

  nats-0:
    <<: *nats
    environment: { SERVER_NAME: nats-0 }
    networks: { default: { aliases: [nats-0.nats] } }
    volumes: [*nats-config, *nats-passwords, "nats-0:/data"]
  nats-1:
    <<: *nats
    environment: { SERVER_NAME: nats-1 }
    networks: { default: { aliases: [nats-1.nats] } }
    volumes: [*nats-config, *nats-passwords, "nats-1:/data"]
  nats-2:
    <<: *nats
    environment: { SERVER_NAME: nats-2 }
    networks: { default: { aliases: [nats-2.nats] } }
    volumes: [*nats-config, *nats-passwords, "nats-2:/data"]

  postgres:
    image: postgres:17-alpine
    command: [-c, jit=off]
    restart: unless-stopped
    logging: *logging
    environment:
      POSTGRES_USER: kahvehane
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres-password
    secrets: [postgres-password]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, kahvehane]
      interval: 5s

  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    logging: *logging
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443"]
    volumes: ["./caddy:/etc/caddy:ro", "proxy:/data"]

  prometheus:
    image: prom/prometheus:v2.53.4
    restart: unless-stopped
    logging: *logging
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  alertmanager:
    image: prom/alertmanager:v0.28.1
    restart: unless-stopped
    logging: *logging
    ports: ["127.0.0.1:9093:9093"]
    volumes: ["./alertmanager:/etc/alertmanager:ro", "alertmanager:/alertmanager"]

  grafana:
    image: grafana/grafana:11.6.0
    restart: unless-stopped
    logging: *logging
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana-password
    secrets: [grafana-password]
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

networks:
  default:
    # Without this, Docker relays IPv6 visitors itself, and they all seem to come from one address.
    enable_ipv6: true
    ipam: { config: [subnet: "fd6b:6168:7665::/64"] }

# Each is read as its container starts, which mounts the file anew.
secrets:
  database-url: { file: secrets/database-url }
  dice-keys: { file: secrets/dice-keys }
  signing-keys: { file: secrets/signing-keys }
  backup-key: { file: secrets/backup-key }
  address-key: { file: secrets/address-key }
  postgres-password: { file: secrets/postgres-password }
  grafana-password: { file: secrets/grafana-password }
  nats-admin: { file: secrets/nats-admin }
  nats-gateway: { file: secrets/nats-gateway }
  nats-lobby: { file: secrets/nats-lobby }
  nats-tavla: { file: secrets/nats-tavla }
  nats-okey: { file: secrets/nats-okey }
  nats-dice: { file: secrets/nats-dice }
  nats-clock: { file: secrets/nats-clock }
  nats-bots: { file: secrets/nats-bots }
  nats-notify: { file: secrets/nats-notify }
  nats-projections: { file: secrets/nats-projections }
  nats-tournaments: { file: secrets/nats-tournaments }

volumes:
  archive:
  backup:
  nats-0:
  nats-1:
  nats-2:
  postgres:
  proxy:
  prometheus:
  alertmanager:
  grafana:
