apiVersion: v1
kind: Service
metadata: { name: nats }
spec:
  clusterIP: None
  publishNotReadyAddresses: true # the nodes must find each other to become ready
  selector: { server: nats }
  ports: [{ name: client, port: 4222 }, { name: cluster, port: 6222 }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: nats }
spec:
  serviceName: nats
  replicas: 3
  podManagementPolicy: Parallel
  selector: { matchLabels: { server: nats } }
  template:
    metadata: { labels: { server: nats } }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532, runAsNonRoot: true }
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { server: nats } } }
      containers:
        - name: nats
          image: nats:2.15.1-alpine
          args: [--config, /etc/nats/nats.conf]
          env:
            - { name: SERVER_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
          startupProbe: { httpGet: { path: /healthz, port: 8222 }, periodSeconds: 5, failureThreshold: 120 }
          readinessProbe: { httpGet: { path: "/healthz?js-server-only=true", port: 8222 } }
          # A node that has found its disk full writes no more until it is restarted.
          livenessProbe:
            timeoutSeconds: 5
            exec:
              command:
                - sh
                - -c
                - "! printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' | nc 127.0.0.1 8222 | grep -qE 'JetStream not enabled|write error'"
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 4Gi }
          volumeMounts:
            - { name: config, mountPath: /etc/nats, readOnly: true }
            - { name: data, mountPath: /data }
      volumes:
        - name: config
          projected: { sources: [configMap: { name: nats }, secret: { name: nats }] }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 100Gi } } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: nats }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { server: nats } }
---
# One PostgreSQL. While it is down the clocks stop; for failover, point database-url at a managed one.
apiVersion: v1
kind: Service
metadata: { name: postgres }
spec:
  selector: { server: postgres }
  ports: [port: 5432]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: postgres }
spec:
  serviceName: postgres
  selector: { matchLabels: { server: postgres } }
  template:
    metadata: { labels: { server: postgres } }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsUser: 70, runAsGroup: 70, fsGroup: 70, runAsNonRoot: true }
      containers:
        - name: postgres
          image: postgres:17-alpine
          args: [-c, jit=off, -c, max_connections=500]
          env:
            - { name: POSTGRES_USER, value: kahvehane }
            - { name: PGDATA, value: /data/postgres }
            - { name: POSTGRES_PASSWORD, valueFrom: { secretKeyRef: { name: postgres, key: postgres-password } } }
          readinessProbe: { exec: { command: [pg_isready, --host, 127.0.0.1, --username, kahvehane] } }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 4Gi }
          volumeMounts: [{ name: data, mountPath: /data }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 20Gi } } }
