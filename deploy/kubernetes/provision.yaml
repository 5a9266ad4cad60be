# Makes the streams, and runs again whenever the image, a setting or a secret changes.
# It is no Job, because `apply` cannot correct a Job that keeps failing.
apiVersion: apps/v1
kind: Deployment
metadata: { name: provision, labels: { service: provision } }
spec:
  strategy: { type: Recreate }
  selector: { matchLabels: { role: provision } }
  template:
    metadata: { labels: { role: provision } }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 1
      securityContext: { runAsNonRoot: true }
      initContainers:
        - name: provision
          image: kahvehane
          args: [provision, --nats-nodes, "3"]
          envFrom: [configMapRef: { name: settings }, secretRef: { name: archive }]
          env: [{ name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url }]
          resources:
            requests: { cpu: 10m, memory: 128Mi }
            limits: { memory: 512Mi }
          volumeMounts: [{ name: secrets, mountPath: /run/secrets/kahvehane, readOnly: true }]
      containers:
        - { name: done, image: kahvehane, command: [sleep, infinity] }
      volumes:
        - name: secrets
          projected: { sources: [secret: { name: admin }, secret: { name: admin-keys }] }
