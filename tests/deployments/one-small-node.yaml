# Added to deploy/kustomization.yaml, which asks for three nodes and about eleven cores.
patches:
  - target: { kind: StatefulSet, name: nats }
    patch: "- { op: remove, path: /spec/template/spec/affinity }"
  - target: { kind: StatefulSet }
    patch: "- { op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 50m }"
  - target: { kind: Deployment, labelSelector: "service,service!=provision" }
    patch: "- { op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 40m }"
