# Scrapes the cluster that scripts/cluster.sh starts by default.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: drupe
    static_configs:
      - {targets: ["127.0.0.1:7101"], labels: {node: qd}}
      - {targets: ["127.0.0.1:7105"], labels: {node: seg0}}
      - {targets: ["127.0.0.1:7106"], labels: {node: seg1}}
      - {targets: ["127.0.0.1:7107"], labels: {node: seg2}}
