# An S3 server for the archive, since few clusters have a volume that pods on several nodes can share.
resources: [store.yaml]
configMapGenerator:
  - { name: archive-store, files: [garage.toml, make_bucket.py] }
