resources: [../../service]
namePrefix: okey-
labels: [{ pairs: { service: okey }, includeSelectors: true }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: okey }
