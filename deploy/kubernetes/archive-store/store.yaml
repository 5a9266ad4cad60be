apiVersion: v1
kind: Service
metadata: { name: archive-store }
spec:
  selector: { server: archive-store }
  ports: [port: 3900]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: archive-store }
spec:
  serviceName: archive-store
  podManagementPolicy: Parallel # or `apply` would not replace a pod that cannot start
  selector: { matchLabels: { server: archive-store } }
  template:
    metadata: { labels: { server: archive-store } }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 5
      securityContext: { runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch, runAsNonRoot: true }
      containers:
        - name: garage
          image: dxflrs/garage:v2.2.0
          command: [/garage, --config, /config/garage.toml, server]
          envFrom: [secretRef: { name: archive-store }]
          env: [{ name: RUST_LOG, value: warn }]
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 1Gi }
          volumeMounts:
            - { name: config, mountPath: /config, readOnly: true }
            - { name: data, mountPath: /data }
        - name: make-bucket
          image: kahvehane
          command: [sh, -c, "python /config/make_bucket.py && touch /tmp/done && exec sleep infinity"]
          envFrom: [secretRef: { name: archive-store }, secretRef: { name: archive }]
          readinessProbe: { exec: { command: [test, -e, /tmp/done] }, periodSeconds: 5 }
          volumeMounts: [{ name: config, mountPath: /config, readOnly: true }]
      volumes: [{ name: config, configMap: { name: archive-store } }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 100Gi } } }
