apiVersion: 1
providers:
  - name: Kahvehane
    folder: Kahvehane
    type: file
    options: { path: /etc/grafana/dashboards }
