resources: [../../service]
namePrefix: tavla-
labels: [{ pairs: { service: tavla }, includeSelectors: true }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: tavla }
