resources: [../../service]
namePrefix: gateway-
labels: [{ pairs: { service: gateway }, includeSelectors: true }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: gateway }
      # So that the ingress stops sending before the port closes.
      - { op: add, path: /spec/template/spec/containers/0/lifecycle, value: { preStop: { exec: { command: [sleep, "5"] } } } }
      - { op: add, path: /spec/template/spec/containers/0/envFrom/-, value: { secretRef: { name: oidc, optional: true } } }
