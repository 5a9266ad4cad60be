resources: [../../service]
namePrefix: lobby-
labels: [{ pairs: { service: lobby }, includeSelectors: true }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: lobby }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: KAHVEHANE_ADDRESS_KEY_FILE, value: /run/secrets/kahvehane/address-key } }
      - { op: add, path: /spec/template/spec/containers/0/envFrom/-, value: { secretRef: { name: webhook, optional: true } } }
