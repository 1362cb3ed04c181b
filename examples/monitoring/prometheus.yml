# Scrape every node. `relevo token create EMAIL --name Prometheus` prints the token;
# a user with the role support is enough.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: relevo
    authorization:
      credentials_file: /etc/prometheus/relevo.token
    static_configs:
      - targets: ["127.0.0.1:8080"]
