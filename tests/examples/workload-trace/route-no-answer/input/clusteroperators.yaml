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
        context deadline exceeded (Client.Timeout exceeded while awaiting headers)'}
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
        context deadline exceeded (Client.Timeout exceeded while awaiting headers)'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: ingress}
  status:
    conditions:
    - {type: Available, status: 'True', lastTransitionTime: '2026-02-08T12:00:00Z'}
    - {type: Degraded, status: 'True', lastTransitionTime: '2026-03-10T11:18:00Z', reason: IngressDegraded, message: 'The
        "default" ingress controller reports Degraded=True: DegradedConditions: One or more other status conditions indicate
        a degraded state: CanaryChecksSucceeding=False (CanaryChecksRepetitiveFailures: Canary route checks for the default
        ingress controller are failing)'}
