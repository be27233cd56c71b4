# For `promtool test rules`. rules.yaml is the `spec` of alerts.yaml.
rule_files: [rules.yaml]
tests:
  - name: a healthy cluster is quiet, also without etcd's Secrets
    interval: 1m
    input_series:
      - series: 'cluster_triage_report_timestamp_seconds'
        values: 0+60x240
      - series: 'cluster_triage_findings{plugin="fallback",code="rollout-stalled",severity="error"}'
        values: 0x240
      - series: 'cluster_triage_answered{plugin="etcd-sans"}'
        values: 0x240
      - series: 'cluster_triage_skipped{plugin="etcd-sans",check="certificates"}'
        values: 1x240
    promql_expr_test:
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 3h
        exp_samples: []
  - name: an error in one run is not enough
    interval: 1m
    input_series:
      - series: 'cluster_triage_report_timestamp_seconds'
        values: 0+60x240
      - series: 'cluster_triage_findings{plugin="fallback",code="rollout-stalled",severity="error"}'
        values: 1x15 0x15 1x200
    promql_expr_test:
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples: []
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples:
          - {labels: '{alertname="ClusterTriageError",plugin="fallback"}', value: 1}
  - name: a failed read keeps an alert, and an answer resolves it
    interval: 1m
    input_series:
      - series: 'cluster_triage_report_timestamp_seconds'
        values: 0+60x240
      - series: 'cluster_triage_findings{plugin="upgrade-history",code="node-not-ready",severity="error"}'
        values: 1x29 stale _x29 0x60
      - series: 'cluster_triage_answered{plugin="upgrade-history"}'
        values: 1x29 0x29 1x60
    promql_expr_test:
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples:
          - {labels: '{alertname="ClusterTriageError",plugin="upgrade-history"}', value: 1}
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples: []
  - name: a Pushgateway that restarts keeps an alert until the next report
    interval: 1m
    input_series:
      - series: 'cluster_triage_report_timestamp_seconds'
        values: 0+60x29 stale _x13 2640+60x60
      - series: 'cluster_triage_findings{plugin="fallback",code="operand-down",severity="error"}'
        values: 1x29 stale _x13 0x60
    promql_expr_test:
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="ClusterTriageError",plugin="fallback"}', value: 1}
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 50m
        exp_samples: []
  - name: a warning, a skipped check and no answer
    interval: 1m
    input_series:
      - series: 'cluster_triage_report_timestamp_seconds'
        values: 0+60x240
      - series: 'cluster_triage_findings{plugin="fallback",code="pod-unhealthy",severity="warning"}'
        values: 2x240
      - series: 'cluster_triage_skipped{plugin="fallback",check="pods"}'
        values: 1x240
      - series: 'cluster_triage_answered{plugin="csr-audit"}'
        values: 0x240
    promql_expr_test:
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 45m
        exp_samples: []
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 3h
        exp_samples:
          - {labels: '{alertname="ClusterTriageWarning",plugin="fallback"}', value: 1}
          - {labels: '{alertname="ClusterTriageCheckSkipped",plugin="fallback"}', value: 1}
          - {labels: '{alertname="ClusterTriageNoAnswer",plugin="csr-audit"}', value: 1}
  - name: etcd's health is unknown too
    interval: 1m
    input_series:
      - series: 'cluster_triage_report_timestamp_seconds'
        values: 0+60x240
      - series: 'cluster_triage_answered{plugin="etcd-sans"}'
        values: 0x240
      - series: 'cluster_triage_skipped{plugin="etcd-sans",check="certificates"}'
        values: 1x240
      - series: 'cluster_triage_skipped{plugin="etcd-sans",check="health"}'
        values: 1x240
    promql_expr_test:
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 3h
        exp_samples:
          - {labels: '{alertname="ClusterTriageNoAnswer",plugin="etcd-sans"}', value: 1}
  - name: the job stops
    interval: 1m
    input_series:
      - series: 'cluster_triage_report_timestamp_seconds'
        values: 0x240
    promql_expr_test:
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples: []
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples:
          - {labels: '{alertname="ClusterTriageStale"}', value: 1}
  - name: nothing is ever scraped
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples: []
      - expr: count by (alertname, plugin) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="ClusterTriageAbsent"}', value: 1}
  - name: only a certificate that nothing renews counts down
    interval: 1m
    input_series:
      - series: 'cluster_triage_report_timestamp_seconds'
        values: 0+60x240
      # In 30 days and 1 hour, in 1 day, in 3 days and 2 hours, and now.
      - series: 'cluster_triage_certificate_expiry_timestamp_seconds{location="a",renewal="manual",judged="true"}'
        values: 2595600x240
      - series: 'cluster_triage_certificate_expiry_timestamp_seconds{location="b",renewal="automatic",judged="true"}'
        values: 86400x240
      - series: 'cluster_triage_certificate_expiry_timestamp_seconds{location="c",renewal="overdue",judged="true"}'
        values: 266400x240
      - series: 'cluster_triage_certificate_expiry_timestamp_seconds{location="d",renewal="manual",judged="false"}'
        values: 0x240
      - series: 'cluster_triage_skipped{plugin="cert-audit",check="secrets"}'
        values: 1x240
    promql_expr_test:
      - expr: count by (alertname, location) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples: []
      - expr: count by (alertname, location) (ALERTS{alertstate="firing"})
        eval_time: 3h
        exp_samples:
          - {labels: '{alertname="CertificateNeedsRenewal",location="a"}', value: 1}
          - {labels: '{alertname="CertificateAboutToExpire",location="c"}', value: 1}
