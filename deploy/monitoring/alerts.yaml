# Without the Prometheus Operator, save what is under `spec` as a rule file.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: cluster-triage
  namespace: cluster-triage
spec:
  groups:
    - name: cluster-triage
      rules:
        # Without etcd's certificates, etcd-sans has no full answer. Its members' health is then enough.
        - record: plugin:triage_unanswered
          expr: |
            min by (plugin) (cluster_triage_answered) == 0
            unless on (plugin) (
              cluster_triage_skipped{plugin="etcd-sans", check="certificates"}
              unless on (plugin) cluster_triage_skipped{check="health"}
            )
        # Two runs in a row have the finding. Neither a run with no answer nor an empty Pushgateway
        # resolves the alert.
        - alert: ClusterTriageError
          expr: |
            max by (plugin, code) (cluster_triage_findings{severity="error"}) > 0
            or max by (plugin, code) (ALERTS{alertname="ClusterTriageError", alertstate="firing"})
            and on (plugin) plugin:triage_unanswered
            or max by (plugin, code) (ALERTS{alertname="ClusterTriageError", alertstate="firing"})
            and on () absent(cluster_triage_report_timestamp_seconds)
          for: 20m
          labels:
            severity: critical
          annotations:
            summary: "{{ $labels.plugin }} reports the error {{ $labels.code }}."
            description: "Run `kubectl cluster-triage` to see the problem and the next step."
        - alert: ClusterTriageWarning
          expr: |
            max by (plugin, code) (cluster_triage_findings{severity="warning"}) > 0
            or max by (plugin, code) (ALERTS{alertname="ClusterTriageWarning", alertstate="firing"})
            and on (plugin) plugin:triage_unanswered
            or max by (plugin, code) (ALERTS{alertname="ClusterTriageWarning", alertstate="firing"})
            and on () absent(cluster_triage_report_timestamp_seconds)
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.plugin }} reports the warning {{ $labels.code }}."
            description: "Run `kubectl cluster-triage`. To accept the finding, add --ignore to the CronJob's args."
        - alert: ClusterTriageNoAnswer
          expr: plugin:triage_unanswered
          for: 50m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.plugin }} has no answer, so it may miss a fault."
            description: "Read the log of the last job in the namespace cluster-triage."
        # etcd-sans always skips checks unless it has etcd's Secrets and exec. The job also never has
        # the other Secrets, or a node's files.
        - alert: ClusterTriageCheckSkipped
          expr: max by (plugin, check) (cluster_triage_skipped{plugin!="etcd-sans", check!~"secrets|node-files"}) > 0
          for: 2h
          labels:
            severity: info
          annotations:
            summary: "{{ $labels.plugin }} skips the check {{ $labels.check }}."
            description: "Run `kubectl cluster-triage` as the service account to see why."
        # These go on counting down from the last report, also while the job cannot read the cluster.
        - alert: CertificateNeedsRenewal
          expr: |
            cluster_triage_certificate_expiry_timestamp_seconds{judged="true", renewal="manual"}
            - time() < 30 * 86400
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: "A person must renew {{ $labels.location }} within 30 days."
            description: "Run `kubectl cert-audit` for the steps."
        - alert: CertificateAboutToExpire
          expr: |
            cluster_triage_certificate_expiry_timestamp_seconds{judged="true", renewal=~"manual|overdue"}
            - time() < 3 * 86400
          for: 20m
          labels:
            severity: critical
          annotations:
            summary: "{{ $labels.location }} expires within 3 days, and nothing renews it."
            description: "Run `kubectl cert-audit` for the steps."
        # The Pushgateway keeps the last gauges for ever.
        - alert: ClusterTriageStale
          expr: time() - max(cluster_triage_report_timestamp_seconds) > 3600
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "The last report is more than one hour old."
            description: "Check the CronJob and its pods in the namespace cluster-triage."
        # A Pushgateway that has restarted is empty until the next run.
        - alert: ClusterTriageAbsent
          expr: absent(cluster_triage_report_timestamp_seconds)
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: "Prometheus has had no report for one hour."
            description: "Check the CronJob, the Pushgateway and its NetworkPolicy in the namespace cluster-triage."
