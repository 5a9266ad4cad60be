# Make the secret `archive` as docs/archive.md says, and then set `suspend` to false.
apiVersion: batch/v1
kind: CronJob
metadata: { name: archiver }
spec:
  suspend: true
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext: { runAsNonRoot: true }
          containers:
            - name: archiver
              image: kahvehane
              args: [archive]
              envFrom: [configMapRef: { name: settings }, secretRef: { name: archive, optional: true }]
              env: [{ name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url }]
              resources:
                requests: { cpu: 100m, memory: 256Mi }
                limits: { memory: 2Gi }
              volumeMounts: [{ name: secrets, mountPath: /run/secrets/kahvehane, readOnly: true }]
          volumes: [{ name: secrets, secret: { secretName: admin } }]
