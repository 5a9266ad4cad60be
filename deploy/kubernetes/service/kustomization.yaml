# What every service has. Each folder in ../services names one.
resources: [service.yaml]
