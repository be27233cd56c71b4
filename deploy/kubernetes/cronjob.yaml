apiVersion: batch/v1
kind: CronJob
metadata:
  name: cluster-triage
  namespace: cluster-triage
spec:
  # The delays in ../monitoring/alerts.yaml assume this schedule.
  schedule: "*/15 * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 600
  jobTemplate:
    spec:
      activeDeadlineSeconds: 600
      backoffLimit: 0
      template:
        metadata:
          labels:
            app.kubernetes.io/name: cluster-triage
        spec:
          serviceAccountName: cluster-triage
          restartPolicy: Never
          containers:
            - name: cluster-triage
              image: cluster-triage
              # A run that fails is pushed too, because its gauges say which plugin had no answer.
              # PUT replaces all gauges of the run before.
              command:
                - /bin/sh
                - -c
                - |
                  gauges=$(kubectl-cluster-triage "$@")
                  status=$?
                  [ -n "$gauges" ] || exit 1
                  printf '%s\n' "$gauges"
                  printf '%s\n' "$gauges" |
                    curl --silent --show-error --fail --max-time 30 --retry 3 --retry-connrefused \
                      --request PUT --data-binary @- "$PUSH_URL" || exit 1
                  exit $status
                - cluster-triage
              args: [--output=prometheus, --fail-on=never]
              env:
                - name: PUSH_URL
                  value: http://pushgateway.cluster-triage.svc:9091/metrics/job/cluster-triage
              resources:
                requests:
                  cpu: 100m
                  memory: 128Mi
                limits:
                  memory: 1Gi
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                runAsNonRoot: true
                capabilities:
                  drop: [ALL]
                seccompProfile:
                  type: RuntimeDefault
