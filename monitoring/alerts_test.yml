# For promtool test rules. Samples are a minute apart. Each test has the rule stay quiet, and fire.
rule_files: [alerts.yml]

tests:
  - name: a restart is no outage
    interval: 1m
    input_series:
      - {series: 'up{job="drupe", instance="a:7105"}', values: 1 0 1 0 0}
      - {series: 'up{job="other", instance="b:80"}', values: 0 0 0 0 0}
      - {series: 'drupe_segment_up{segment="seg0"}', values: 1 0 1 0 0}
      - {series: 'drupe_segment_up{segment="seg1"}', values: 1 1 1 1 1}
    alert_rule_test:
      - {eval_time: 1m, alertname: DrupeNodeDown}
      - {eval_time: 1m, alertname: DrupeSegmentDown}
      - eval_time: 4m
        alertname: DrupeNodeDown
        exp_alerts:
          - exp_labels: {severity: critical, job: drupe, instance: "a:7105"}
            exp_annotations: {summary: "a:7105 does not answer."}
      - eval_time: 4m
        alertname: DrupeSegmentDown
        exp_alerts:
          - exp_labels: {severity: critical, segment: seg0}
            exp_annotations: {summary: The coordinator has no link to seg0.}

  - name: what has gone on for too long
    interval: 1m
    input_series:
      - {series: drupe_in_doubt_oldest_age_seconds, values: 0+60x70}
      - {series: drupe_lock_oldest_wait_seconds, values: 0+60x70}
      - {series: drupe_horizon_age_seconds, values: 0+60x70}
    alert_rule_test:
      - {eval_time: 5m, alertname: DrupeInDoubt}
      - {eval_time: 5m, alertname: DrupeLongLockWait}
      - {eval_time: 60m, alertname: DrupeHorizonHeld}
      - eval_time: 6m
        alertname: DrupeInDoubt
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: A prepared transaction has held its locks for 6m 0s.}
      - eval_time: 6m
        alertname: DrupeLongLockWait
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: A statement has waited for a lock for 6m 0s.}
      - eval_time: 61m
        alertname: DrupeHorizonHeld
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: A transaction has held vacuum back for 1h 1m 0s.}

  - name: once is enough
    interval: 1m
    input_series:
      - {series: drupe_heuristic_damage, values: 0 0 1}
      - {series: drupe_unknown_outcomes_total, values: 0 0 1+0x30}
    alert_rule_test:
      - {eval_time: 1m, alertname: DrupeHeuristicDamage}
      - {eval_time: 30m, alertname: DrupeUnknownOutcomes}
      - eval_time: 2m
        alertname: DrupeHeuristicDamage
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "A transaction has committed only in part: see gp_heuristic_xacts."}
      - eval_time: 2m
        alertname: DrupeUnknownOutcomes
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: A client was told that the outcome of its commit is unknown.}

  - name: running out
    interval: 1m
    input_series:
      - {series: drupe_disk_size_bytes, values: 100+0x20}
      - {series: drupe_disk_free_bytes, values: 11+0x9 4+0x10}
      - {series: drupe_max_sessions, values: 500+0x20}
      - {series: drupe_sessions, values: 450+0x9 475+0x10}
    alert_rule_test:
      - {eval_time: 14m, alertname: DrupeDiskAlmostFull}
      - {eval_time: 14m, alertname: DrupeSessionsAlmostFull}
      - eval_time: 15m
        alertname: DrupeDiskAlmostFull
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "4% of the disk is free, and a node stops when a write fails."}
      - eval_time: 15m
        alertname: DrupeSessionsAlmostFull
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 95% of max_connections are in use.}

  - name: what is harmless until it keeps happening
    interval: 1m
    input_series:
      - {series: drupe_link_breaks_total, values: 0 1+0x18 2+1x20}
      - {series: drupe_deadlocks_total, values: 0 20+0x18 22+2x20}
      - {series: 'drupe_forced_write_seconds_bucket{record="commit", le="0.05"}', values: 0+1000x19 19900+900x20}
      - {series: 'drupe_forced_write_seconds_bucket{record="commit", le="0.2"}', values: 0+1000x40}
      - {series: 'drupe_forced_write_seconds_bucket{record="commit", le="+Inf"}', values: 0+1000x40}
    alert_rule_test:
      - {eval_time: 12m, alertname: DrupeLinksBreaking}
      - {eval_time: 12m, alertname: DrupeDeadlocks}
      - {eval_time: 19m, alertname: DrupeSlowDisk}
      - eval_time: 40m
        alertname: DrupeLinksBreaking
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Links to segments keep breaking.}
      - eval_time: 40m
        alertname: DrupeDeadlocks
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: There is more than one deadlock a minute.}
      - eval_time: 40m
        alertname: DrupeSlowDisk
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: One forced write in a hundred takes over 100 ms.}

  - name: a certificate with 30 days and 5 minutes left
    interval: 1m
    input_series:
      - {series: 'drupe_certificate_expiry_timestamp_seconds{file="node.pem"}', values: 2592300+0x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: DrupeCertificateExpiring}
      - eval_time: 6m
        alertname: DrupeCertificateExpiring
        exp_alerts:
          - exp_labels: {severity: warning, file: node.pem}
            exp_annotations: {summary: The certificate in node.pem has under 30 days left.}
