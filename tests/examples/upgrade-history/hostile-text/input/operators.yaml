apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: "w$(id)'<b>\e[0m"}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Progressing, status: 'False', lastTransitionTime: '2025-01-10T08:20:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2025-03-04T10:00:00Z', reason: R, message: "\e[2J$(id)`id`\n\"q\" </script><img src=x onerror=alert(1)> | [a](b) \u202E https://u:CANARY@proxy.test"}
    - {type: Upgradeable, status: 'False', lastTransitionTime: '2025-03-04T10:00:00Z', reason: "w$(id)'<b>\e[0m", message: "\e[2J$(id)`id`\n\"q\" </script><img src=x onerror=alert(1)> | [a](b) \u202E https://u:CANARY@proxy.test"}
    versions:
    - {name: operator, version: 4.17.3}
