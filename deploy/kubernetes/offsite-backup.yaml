# It idles until secrets/backup.env names a store. Its volume holds a plain copy of the site, keys included.
apiVersion: apps/v1
kind: Deployment
metadata: { name: offsite-backup, labels: { service: offsite-backup } }
spec:
  strategy: { type: Recreate } # two must not share the folder
  selector: { matchLabels: { service: offsite-backup } }
  template:
    metadata:
      labels: { service: offsite-backup }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9100" }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: offsite-backup
          image: kahvehane
          # A folder within the volume, whose root belongs to another user.
          args: [offsite-backup, --repeat, --folder, /backup/site]
          envFrom: [configMapRef: { name: settings }, secretRef: { name: archive }, secretRef: { name: backup }]
          env:
            - { name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url }
            - { name: KAHVEHANE_BACKUP_KEY_FILE, value: /run/secrets/kahvehane/backup-key }
          ports: [{ name: metrics, containerPort: 9100 }]
          readinessProbe: { httpGet: { path: /healthz, port: metrics }, timeoutSeconds: 3 }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /run/secrets/kahvehane, readOnly: true }
            - { name: folder, mountPath: /backup }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: secrets
          projected: { sources: [secret: { name: admin }, secret: { name: admin-keys }, secret: { name: backup-key }] }
        - { name: folder, persistentVolumeClaim: { claimName: offsite-backup } }
        - { name: tmp, emptyDir: {} }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: offsite-backup }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 100Gi } } }
