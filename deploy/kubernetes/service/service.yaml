apiVersion: apps/v1
kind: Deployment
metadata: { name: service }
spec:
  selector: { matchLabels: { app.kubernetes.io/name: kahvehane } }
  strategy: { rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } }
  template:
    metadata:
      labels: { app.kubernetes.io/name: kahvehane }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9100" }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: { app.kubernetes.io/name: kahvehane } }
      containers:
        - name: service
          image: kahvehane
          args: [serve, "$(SERVICE)"]
          envFrom: [configMapRef: { name: settings }]
          env:
            - name: SERVICE
              valueFrom: { fieldRef: { fieldPath: "metadata.labels['service']" } }
          ports: [{ name: metrics, containerPort: 9100 }]
          # The port opens once the servers have answered. Losing them later is no reason for a restart.
          startupProbe: { tcpSocket: { port: metrics }, periodSeconds: 2, failureThreshold: 150 }
          livenessProbe: { httpGet: { path: /metrics, port: metrics }, timeoutSeconds: 3 }
          readinessProbe: { httpGet: { path: /healthz, port: metrics }, periodSeconds: 2 }
          resources:
            requests: { cpu: 250m, memory: 128Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /run/secrets/kahvehane, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: secrets, secret: { secretName: service } }
        - { name: tmp, emptyDir: {} }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: service }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app.kubernetes.io/name: kahvehane } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: service }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: service }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    # A process can use one core, so more are wanted well before that.
    - type: Resource
      resource: { name: cpu, target: { type: AverageValue, averageValue: 500m } }
