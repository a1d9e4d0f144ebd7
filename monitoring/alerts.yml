# Alert rules for Prometheus. They expect the nodes to be scraped as the job "drupe", as in
# prometheus.yml. docs/operations.md says what to do about each.
groups:
  - name: drupe
    rules:
      - alert: DrupeNodeDown
        expr: up{job="drupe"} == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer."}

      - alert: DrupeSegmentDown
        expr: drupe_segment_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The coordinator has no link to {{ $labels.segment }}."}

      - alert: DrupeHeuristicDamage
        expr: drupe_heuristic_damage > 0
        labels: {severity: critical}
        annotations: {summary: "A transaction has committed only in part: see gp_heuristic_xacts."}

      - alert: DrupeInDoubt
        expr: drupe_in_doubt_oldest_age_seconds > 300
        labels: {severity: critical}
        annotations: {summary: "A prepared transaction has held its locks for {{ $value | humanizeDuration }}."}

      - alert: DrupeDiskAlmostFull
        expr: drupe_disk_free_bytes / drupe_disk_size_bytes < 0.1
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $value | humanizePercentage }} of the disk is free, and a node stops when a write fails."}

      - alert: DrupeLinksBreaking
        expr: increase(drupe_link_breaks_total[15m]) > 3
        labels: {severity: warning}
        annotations: {summary: "Links to segments keep breaking."}

      - alert: DrupeUnknownOutcomes
        expr: increase(drupe_unknown_outcomes_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: "A client was told that the outcome of its commit is unknown."}

      - alert: DrupeHorizonHeld
        expr: drupe_horizon_age_seconds > 3600
        labels: {severity: warning}
        annotations: {summary: "A transaction has held vacuum back for {{ $value | humanizeDuration }}."}

      - alert: DrupeLongLockWait
        expr: drupe_lock_oldest_wait_seconds > 300
        labels: {severity: warning}
        annotations: {summary: "A statement has waited for a lock for {{ $value | humanizeDuration }}."}

      - alert: DrupeDeadlocks
        expr: rate(drupe_deadlocks_total[5m]) * 60 > 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "There is more than one deadlock a minute."}

      - alert: DrupeSlowDisk
        expr: histogram_quantile(0.99, sum without (record) (rate(drupe_forced_write_seconds_bucket[5m]))) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "One forced write in a hundred takes over 100 ms."}

      - alert: DrupeSessionsAlmostFull
        expr: drupe_sessions / drupe_max_sessions > 0.9
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $value | humanizePercentage }} of max_connections are in use."}

      - alert: DrupeCertificateExpiring
        expr: drupe_certificate_expiry_timestamp_seconds - time() < 30 * 86400
        labels: {severity: warning}
        annotations: {summary: "The certificate in {{ $labels.file }} has under 30 days left."}
