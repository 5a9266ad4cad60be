resources: [../../service]
namePrefix: bots-
labels: [{ pairs: { service: bots }, includeSelectors: true }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: bots }
      - { op: replace, path: /spec/template/spec/containers/0/resources, value: { requests: { cpu: "1", memory: 512Mi }, limits: { memory: 1Gi } } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url } }
