# promtool test rules rules_test.yml
rule_files: [rules.yml]

tests:
  - name: two nodes make one alert, which ends when the queue has drained
    interval: 1m
    input_series:
      - {series: 'relevo_oldest_waiting_seconds{job="relevo", instance="a", system="erp"}', values: 0+60x20 0x5}
      - {series: 'relevo_oldest_waiting_seconds{job="relevo", instance="b", system="erp"}', values: 0+60x20 0x5}
    alert_rule_test:
      - {eval_time: 15m, alertname: RelevoOldestWaiting, exp_alerts: []}
      - eval_time: 18m
        alertname: RelevoOldestWaiting
        exp_alerts:
          - exp_labels: {job: relevo, system: erp, severity: critical}
            exp_annotations: {summary: Orders have waited over 15 minutes for erp, runbook: "docs/runbook.md#oldest_waiting"}
      - {eval_time: 23m, alertname: RelevoOldestWaiting, exp_alerts: []}

  - name: Relevo is down only when every node is
    interval: 1m
    input_series:
      - {series: 'up{job="relevo", instance="a"}', values: 0x10}
      - {series: 'up{job="relevo", instance="b"}', values: 1x4 0x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: RelevoDown, exp_alerts: []}
      - eval_time: 8m
        alertname: RelevoDown
        exp_alerts:
          - exp_labels: {job: relevo, severity: critical}
            exp_annotations: {summary: "No node of Relevo answers, or none can reach the database", runbook: "docs/runbook.md#relevo-is-down"}

  - name: a quiet system's few retries are no rate
    interval: 1m
    input_series:
      - {series: 'relevo_retries_total{job="relevo", system="erp"}', values: 0+8x20}
      - {series: 'relevo_attempt_seconds_count{job="relevo", system="erp"}', values: 0+10x20}
      - {series: 'relevo_retries_total{job="relevo", system="crm"}', values: 0+1x20}
      - {series: 'relevo_attempt_seconds_count{job="relevo", system="crm"}', values: 0+1x20}
    alert_rule_test:
      - eval_time: 15m
        alertname: RelevoRetryRate
        exp_alerts:
          - exp_labels: {job: relevo, system: erp, severity: warning}
            exp_annotations: {summary: Most calls to erp are retries, runbook: "docs/runbook.md#retry_rate"}
