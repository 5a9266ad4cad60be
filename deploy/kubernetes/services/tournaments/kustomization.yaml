resources: [../../service]
namePrefix: tournaments-
labels: [{ pairs: { service: tournaments }, includeSelectors: true }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: tournaments }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url } }
