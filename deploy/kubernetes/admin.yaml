# A pod for an operator's commands, with every key. It runs only while it is scaled up: see docs/operations.md.
apiVersion: apps/v1
kind: Deployment
metadata: { name: admin }
spec:
  replicas: 0
  selector: { matchLabels: { role: admin } }
  template:
    metadata: { labels: { role: admin } }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 1
      securityContext: { runAsNonRoot: true }
      containers:
        - name: admin
          image: kahvehane
          command: [sleep, infinity]
          envFrom: [configMapRef: { name: settings }, secretRef: { name: archive, optional: true }]
          env: [{ name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url }]
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 2Gi }
          volumeMounts:
            - { name: secrets, mountPath: /run/secrets/kahvehane, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: secrets
          projected: { sources: [secret: { name: admin }, secret: { name: admin-keys }] }
        - { name: tmp, emptyDir: {} }
