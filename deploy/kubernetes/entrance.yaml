apiVersion: v1
kind: Service
metadata: { name: gateway }
spec:
  selector: { service: gateway }
  ports: [{ name: http, port: 8000 }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: kahvehane }
spec:
  tls: [{ hosts: [kahvehane.example], secretName: kahvehane-tls }]
  rules:
    - host: kahvehane.example
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: gateway, port: { name: http } } } }
