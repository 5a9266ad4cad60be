# A pod for an operator's commands, with every key. It runs only while it is scaled up: see docs/containers.md.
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
          envFrom: [configMapRef: { name: settings }, secretRef: { name: archive }, secretRef: { name: backup }]
          env:
            - { name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url }
            - { name: KAHVEHANE_BACKUP_KEY_FILE, value: /run/secrets/kahvehane/backup-key }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 2Gi }
          volumeMounts:
            - { name: secrets, mountPath: /run/secrets/kahvehane, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: secrets
          projected: { sources: [secret: { name: admin }, secret: { name: admin-keys }, secret: { name: backup-key }] }
        - { name: tmp, emptyDir: {} }
