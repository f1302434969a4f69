# spec.networkPolicy. cases.yaml describes the format.
- name: peers-of-every-kind
  spec: {networkPolicy: {apiServerFrom: [{podSelector: {}, namespaceSelector: {}}, {ipBlock: {cidr: "::/0", except: ["fd00::/8"]}}]}}
  ok: true
  quiet: networkPolicy
- name: empty-peer
  spec: {networkPolicy: {metricsFrom: [{}]}}
  error: "networkPolicy.metricsFrom[0]"
  says: "give a podSelector"
- name: block-beside-selector
  spec: {networkPolicy: {apiServerFrom: [{podSelector: {}, ipBlock: {cidr: 10.0.0.0/8}}]}}
  error: "networkPolicy.apiServerFrom[0]"
  says: "two entries"
- name: address-for-a-range
  spec: {networkPolicy: {apiServerFrom: [{ipBlock: {cidr: 10.0.0.1}}]}}
  error: "networkPolicy.apiServerFrom[0].ipBlock.cidr"
  says: "must be a range"
- name: mapped-range
  spec: {networkPolicy: {apiServerFrom: [{ipBlock: {cidr: "::ffff:10.0.0.0/104"}}]}}
  error: "networkPolicy.apiServerFrom[0].ipBlock.cidr"
  says: "must be a range"
- name: exception-outside
  spec: {networkPolicy: {apiServerFrom: [{ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}}]}}
  error: "networkPolicy.apiServerFrom[0].ipBlock.except[0]"
  says: "inside 10.0.0.0/8"
- name: exception-of-everything
  spec: {networkPolicy: {apiServerFrom: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}}]}}
  error: "networkPolicy.apiServerFrom[0].ipBlock.except[0]"
  says: "smaller range"
- name: range-with-host-bits
  spec: {networkPolicy: {apiServerFrom: [{ipBlock: {cidr: 10.1.2.3/8}}]}}
  warning: ipBlock.cidr
  says: "all of 10.0.0.0/8"
- name: peer-label
  spec: {networkPolicy: {apiServerFrom: [{podSelector: {matchLabels: {a: "b c"}}}]}}
  error: "networkPolicy.apiServerFrom[0].podSelector.matchLabels"
  says: "valid label"
- name: peer-expression
  spec: {networkPolicy: {apiServerFrom: [{namespaceSelector: {matchExpressions: [{key: a, operator: In}]}}]}}
  error: "networkPolicy.apiServerFrom[0].namespaceSelector.matchExpressions[0].values"
  says: "must be specified"
- name: exposed-to-pods-only
  spec:
    networkPolicy: {apiServerFrom: [{podSelector: {}}]}
  components: {karmadaAPIServer: {serviceType: LoadBalancer}}
  warning: apiServerFrom
  says: "add an ipBlock"
- name: exposed-behind-nodes
  spec:
    networkPolicy: {apiServerFrom: [{ipBlock: {cidr: 192.0.2.0/24}}]}
  components: {karmadaAPIServer: {serviceType: NodePort}}
  warning: apiServerFrom
  says: "externalTrafficPolicy: Local"
- name: exposed-with-true-addresses
  spec:
    networkPolicy: {apiServerFrom: [{ipBlock: {cidr: 192.0.2.0/24}}]}
  components: {karmadaAPIServer: {serviceType: NodePort, externalTrafficPolicy: Local}}
  ok: true
  quiet: networkPolicy
