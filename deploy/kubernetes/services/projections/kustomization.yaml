resources: [../../service]
namePrefix: projections-
labels: [{ pairs: { service: projections }, includeSelectors: true }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: projections }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url } }
      - { op: add, path: /spec/template/spec/containers/0/envFrom/-, value: { secretRef: { name: archive } } }
