# ./make-secrets, name your image and domain here and in kubernetes/entrance.yaml, then: kubectl apply -k .
namespace: kahvehane
images: [{ name: kahvehane, newName: registry.example/kahvehane, newTag: 0.1.0 }]

resources:
  - kubernetes/servers.yaml
  - kubernetes/provision.yaml
  - kubernetes/admin.yaml
  - kubernetes/archiver.yaml
  - kubernetes/archive-store # leave it out if secrets/archive.env names a store of your own
  - kubernetes/offsite-backup.yaml
  - kubernetes/entrance.yaml
  - kubernetes/services/gateway
  - kubernetes/services/lobby
  - kubernetes/services/tavla
  - kubernetes/services/okey
  - kubernetes/services/dice
  - kubernetes/services/clock
  - kubernetes/services/bots
  - kubernetes/services/notify
  - kubernetes/services/projections
  - kubernetes/services/tournaments

configMapGenerator:
  - name: nats
    files: [nats/nats.conf, nats/users.conf]
  - name: settings
    literals:
      - KAHVEHANE_PUBLIC_URL=https://kahvehane.example
      - KAHVEHANE_PROXY_HOPS=1
      # The ingress must be the first to close an idle connection. ingress-nginx does after 60 s, and Traefik after 90 s.
      - KAHVEHANE_IDLE_SECONDS=120
      - KAHVEHANE_DATABASE_IS_DIRECT=true
      - KAHVEHANE_NATS_URL=nats://nats-0.nats:4222,nats://nats-1.nats:4222,nats://nats-2.nats:4222
      - KAHVEHANE_NATS_PASSWORD_FILE=/run/secrets/kahvehane/nats-password
      - KAHVEHANE_DICE_KEY_FILE=/run/secrets/kahvehane/dice-keys
      - KAHVEHANE_SIGNING_KEY_FILE=/run/secrets/kahvehane/signing-keys

# Each service is given only its own.
secretGenerator:
  - { name: nats, files: [secrets/nats/passwords.conf] }
  - { name: postgres, files: [secrets/postgres-password] }
  - { name: admin, files: [nats-password=secrets/nats-admin, secrets/database-url] }
  - { name: admin-keys, files: [secrets/dice-keys, secrets/signing-keys] }
  - { name: backup-key, files: [secrets/backup-key] }
  - { name: backup, envs: [secrets/backup.env] }
  - { name: archive, envs: [secrets/archive.env] }
  - { name: archive-store, envs: [secrets/archive-store.env] }
  - { name: gateway, files: [nats-password=secrets/nats-gateway] }
  # For a provider, write KAHVEHANE_OIDC_CLIENT_SECRET=… to this file, and its other settings above.
  # - { name: oidc, envs: [secrets/oidc.env] }
  - { name: lobby, files: [nats-password=secrets/nats-lobby, secrets/database-url, secrets/address-key] }
  # For a webhook, write KAHVEHANE_WEBHOOK_URL=… and KAHVEHANE_WEBHOOK_SECRET=… to this file.
  # - { name: webhook, envs: [secrets/webhook.env] }
  - { name: tavla, files: [nats-password=secrets/nats-tavla] }
  - { name: okey, files: [nats-password=secrets/nats-okey] }
  - { name: dice, files: [nats-password=secrets/nats-dice, secrets/dice-keys] }
  - { name: clock, files: [nats-password=secrets/nats-clock, secrets/database-url] }
  - { name: bots, files: [nats-password=secrets/nats-bots, secrets/database-url] }
  - { name: notify, files: [nats-password=secrets/nats-notify, secrets/database-url] }
  - { name: tournaments, files: [nats-password=secrets/nats-tournaments, secrets/database-url] }
  - { name: projections, files: [nats-password=secrets/nats-projections, secrets/database-url, secrets/signing-keys] }
