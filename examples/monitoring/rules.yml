# Every node reports the same figures from the database, so the rules take their
# max. Only those of the receiver are a node's own, and are added up.
groups:
  - name: relevo
    rules:
      - alert: RelevoDown
        expr: max by (job) (up{job="relevo"}) == 0 or absent(up{job="relevo"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No node of Relevo answers, or none can reach the database"
          runbook: docs/runbook.md#relevo-is-down

      - alert: RelevoNodeDown
        expr: up{job="relevo"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The node {{ $labels.instance }} does not answer"
          runbook: docs/runbook.md#relevo-is-down

      - alert: RelevoNotStoring
        expr: sum by (job, source) (rate(relevo_not_stored_total[5m])) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Webhooks of {{ $labels.source }} are being answered with 503"
          runbook: docs/runbook.md#relevo-is-down

      - alert: RelevoAcceptingSlowly
        expr: histogram_quantile(0.99, sum by (job, source, le) (rate(relevo_accept_latency_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Webhooks of {{ $labels.source }} take over a second to answer"
          runbook: docs/runbook.md#relevo-is-down

      - alert: RelevoConfigsDiffer
        expr: count by (job) (count by (job, config) (relevo_build_info)) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The nodes run different configs"
          runbook: docs/runbook.md#change-the-config

      - alert: RelevoAlertChannelFailing
        expr: max by (job, channel) (relevo_alert_channel_failing) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Relevo can't send its alerts by {{ $labels.channel }}"
          runbook: docs/runbook.md#job_failed

      - alert: RelevoTaskFailing
        expr: max by (job) (relevo_alerts{kind="job_failed"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One of Relevo's own tasks is failing"
          runbook: docs/runbook.md#job_failed

      - alert: RelevoOldestWaiting
        expr: max by (job, system) (relevo_oldest_waiting_seconds) > 900
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Orders have waited over 15 minutes for {{ $labels.system }}"
          runbook: docs/runbook.md#oldest_waiting

      - alert: RelevoQueueDepth
        expr: max by (job, system) (relevo_queue_depth) > 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 1000 deliveries are waiting for {{ $labels.system }}"
          runbook: docs/runbook.md#queue_depth

      - alert: RelevoBreakerOpen
        expr: max by (job, system) (relevo_breaker_open) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.system }} is down"
          runbook: docs/runbook.md#breaker_open

      - alert: RelevoRetryRate
        expr: |
          max by (job, system) (increase(relevo_retries_total[5m]))
            / (max by (job, system) (increase(relevo_attempt_seconds_count[5m])) >= 20) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Most calls to {{ $labels.system }} are retries"
          runbook: docs/runbook.md#retry_rate

      - alert: RelevoDeadLetters
        expr: sum by (job, system) (max by (job, system, cause) (relevo_dead_letters_open)) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Dead letters need a person"
          runbook: docs/runbook.md#dead_letters

      - alert: RelevoRejectedRequests
        expr: max by (job, source) (increase(relevo_rejected_total[5m])) > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Requests for {{ $labels.source }} are being turned away"
          runbook: docs/runbook.md#rejected_requests

      - alert: RelevoCorrectionsWaiting
        expr: max by (job, reconciliation) (relevo_corrections_pending) > 0
        for: 24h
        labels: {severity: warning}
        annotations:
          summary: "Corrections have waited a day for a manager"
          runbook: docs/runbook.md#corrections_waiting

      - alert: RelevoDeadlineMissed
        expr: max by (job, deadline) (relevo_late) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Orders have missed the deadline {{ $labels.deadline }}"
          runbook: docs/runbook.md#deadline_missed

      - alert: RelevoReceiverStopped
        expr: max by (job) (relevo_receiver_stopped) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The receiver is stopped, and webhooks are being turned away"
          runbook: docs/runbook.md#receiver_stopped

      - alert: RelevoPollFailing
        expr: max by (job, source) (relevo_poll_failing) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The poll of {{ $labels.source }} is failing or behind"
          runbook: docs/runbook.md#poll_failing
