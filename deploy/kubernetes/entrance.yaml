apiVersion: v1
kind: Service
metadata: { name: gateway }
spec:
  selector: { service: gateway }
  ports: [{ name: http, port: 8000 }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: kahvehane
  annotations:
    # An access log holds visitors' addresses and invitation links. For other controllers, see docs/containers.md.
    nginx.ingress.kubernetes.io/enable-access-log: "false"
    traefik.ingress.kubernetes.io/router.observability.accesslogs: "false"
    # ingress-nginx sends HSTS unasked. This is for F5's NGINX controller.
    nginx.org/hsts: "true"
spec:
  tls: [{ hosts: [kahvehane.example], secretName: kahvehane-tls }]
  rules:
    - host: kahvehane.example
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: gateway, port: { name: http } } } }
