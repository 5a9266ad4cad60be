apiVersion: batch/v1
kind: Job
metadata: { name: provision }
spec:
  backoffLimit: 20
  ttlSecondsAfterFinished: 60 # a job cannot be changed, so it must be gone by the next apply
  template:
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true }
      containers:
        - name: provision
          image: kahvehane
          args: [provision, --nats-nodes, "3"]
          envFrom: [configMapRef: { name: settings }, secretRef: { name: archive, optional: true }]
          env: [{ name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url }]
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 512Mi }
          volumeMounts: [{ name: secrets, mountPath: /run/secrets/kahvehane, readOnly: true }]
      volumes:
        - name: secrets
          projected: { sources: [secret: { name: admin }, secret: { name: admin-keys }] }
