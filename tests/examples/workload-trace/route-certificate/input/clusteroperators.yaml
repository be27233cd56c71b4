apiVersion: v1
kind: List
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: authentication}
  status:
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: OAuthServerRouteEndpointAccessibleController_EndpointUnavailable,
      message: 'OAuthServerRouteEndpointAccessibleControllerAvailable: Get "https://oauth-openshift.apps.lab.example.com/healthz":
        tls: failed to verify certificate: x509: certificate has expired or is not yet valid: current time 2026-03-10T11:59:00Z
        is after 2026-03-10T11:15:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
    relatedObjects:
    - {resource: namespaces, name: openshift-ingress}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: console}
  status:
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: RouteHealth_FailedGet, message: 'RouteHealthAvailable:
        failed to GET route (https://console-openshift-console.apps.lab.example.com): Get "https://console-openshift-console.apps.lab.example.com":
        tls: failed to verify certificate: x509: certificate has expired or is not yet valid: current time 2026-03-10T11:59:00Z
        is after 2026-03-10T11:15:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: ingress}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
