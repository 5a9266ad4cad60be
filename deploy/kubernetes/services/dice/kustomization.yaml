resources: [../../service]
namePrefix: dice-
labels: [{ pairs: { service: dice }, includeSelectors: true }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: dice }
