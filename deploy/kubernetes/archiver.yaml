# It is the operator's command, because no service may delete from the log.
apiVersion: apps/v1
kind: Deployment
metadata: { name: archiver, labels: { service: archiver } }
spec:
  selector: { matchLabels: { service: archiver } }
  template:
    metadata: { labels: { service: archiver } }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: archiver
          image: kahvehane
          args: [archive, --repeat]
          envFrom: [configMapRef: { name: settings }, secretRef: { name: archive }]
          env: [{ name: KAHVEHANE_DATABASE_URL_FILE, value: /run/secrets/kahvehane/database-url }]
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /run/secrets/kahvehane, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: secrets, secret: { secretName: admin } }
        - { name: tmp, emptyDir: {} }
