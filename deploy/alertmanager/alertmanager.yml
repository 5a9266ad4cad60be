# Alerts show at http://127.0.0.1:9093. To have them sent, fill in one of the two ways below.
route:
  receiver: operator
  group_by: [alertname]
  group_wait: 10s
  repeat_interval: 24h
  routes:
    - { matchers: [severity="page"], repeat_interval: 1h }

receivers:
  - name: operator
    # webhook_configs: [url: "https://example.org/alerts"]
    # email_configs:
    #   - to: operator@example.org
    #     from: kahvehane@example.org
    #     smarthost: mail.example.org:587
    #     auth_username: kahvehane
    #     auth_password_file: /etc/alertmanager/mail-password
