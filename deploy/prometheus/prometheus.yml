global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

alerting:
  alertmanagers:
    - static_configs: [targets: ["alertmanager:9093"]]

scrape_configs:
  - job_name: kahvehane
    # Under Compose, each name gives every replica's address.
    dns_sd_configs:
      - { type: A, port: 9100, refresh_interval: 10s, names: [gateway, lobby, tavla, okey, dice, clock, bots, notify, projections, tournaments, offsite-backup] }
    # For `kahvehane up`, link its run/targets.json here.
    file_sd_configs:
      - files: [targets*.json]
    relabel_configs:
      - { source_labels: [__meta_dns_name], regex: "(.+)", target_label: service }
