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
        dial tcp: lookup oauth-openshift.apps.lab.example.com on 172.30.0.10:53: no such host'}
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
        dial tcp: lookup oauth-openshift.apps.lab.example.com on 172.30.0.10:53: no such host'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: ingress}
  status:
    conditions:
    - {type: Available, status: 'False', lastTransitionTime: '2026-03-10T11:18:00Z', reason: IngressUnavailable, message: 'The
        "default" ingress controller reports Available=False: IngressControllerUnavailable: One or more status conditions
        indicate unavailable: LoadBalancerReady=False (LoadBalancerPending: The LoadBalancer service is pending)'}
    - {type: Degraded, status: 'False', lastTransitionTime: '2026-02-08T12:00:00Z'}
