# Files behind kube-apiserver's flags. Those with `says` are refused with that text, and the others accepted.
# The end-to-end tests start the real program on each.

# Encryption
- name: good-keys
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration, resources: [{resources: [secrets], providers: [{aescbc: {keys: [{name: a, secret: AAAAAAAAAAAAAAAAAAAAAA==}]}}, {identity: {}}]}]}
- name: misprinted-kind
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: v1, kind: EncryptionConfig, resources: [{resources: [secrets], providers: [{identity: {}}]}]}
- name: placeholder
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration, resources: [{resources: [secrets], providers: [{aescbc: {keys: [{name: a, secret: "${KEY}"}]}}]}]}
  says: "aescbc.keys[0].secret is no key"
- name: short-for-secretbox
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration, resources: [{resources: [secrets], providers: [{secretbox: {keys: [{name: a, secret: AAAAAAAAAAAAAAAAAAAAAA==}]}}]}]}
  says: "secretbox.keys[0].secret is no key"
- name: bare-identity
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration, resources: [{resources: [secrets], providers: [{identity: null}]}]}
  says: "providers[0] must be exactly one"
- name: kms-v1
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration, resources: [{resources: [secrets], providers: [{kms: {name: a, endpoint: "unix:///a"}}]}]}
  says: "apiVersion must be v2"
- name: another-kind
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: None}]}
  says: "must have kind: EncryptionConfiguration"
- name: a-lone-star
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration, resources: [{resources: ["*"], providers: [{identity: {}}]}]}
  says: "must be a stored resource"
- name: twice-in-a-list
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration, resources: [{resources: [secrets, "*.*"], providers: [{identity: {}}]}]}
  says: "is in this list already"
- name: behind-a-wildcard
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration, resources: [{resources: ["*.*"], providers: [{identity: {}}]}, {resources: [events], providers: [{identity: {}}]}]}
  says: "hidden by a wildcard"
- name: a-number-for-a-name
  flag: encryption-provider-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration, resources: [{resources: [secrets], providers: [{aescbc: {keys: [{name: 20260101, secret: AAAAAAAAAAAAAAAAAAAAAA==}]}}]}]}
  says: "put quotes around"

# Audit
- name: good-policy
  flag: audit-policy-file
  file: |
    ---
    {apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: None, nonResourceURLs: ["/healthz*"]}, {level: Metadata, resources: [{group: "", resources: [secrets]}], novel: 1}]}
- name: removed-version
  flag: audit-policy-file
  file: |
    ---
    {apiVersion: audit.k8s.io/v1beta1, kind: Policy, rules: [{level: None}]}
  says: "apiVersion: audit.k8s.io/v1,"
- name: no-rules
  flag: audit-policy-file
  file: |
    ---
    {apiVersion: audit.k8s.io/v1, kind: Policy, rules: []}
  says: "rules is empty"
- name: level-in-lower-case
  flag: audit-policy-file
  file: |
    ---
    {apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: metadata}]}
  says: "rules[0].level takes only"
- name: group-with-a-version
  flag: audit-policy-file
  file: |
    ---
    {apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: None, resources: [{group: apps/v1}]}]}
  says: "resources[0].group must be"
- name: urls-beside-resources
  flag: audit-policy-file
  file: |
    ---
    {apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: None, nonResourceURLs: [/a], namespaces: [a]}]}
  says: "make two rules"
- name: rules-as-an-object
  flag: audit-policy-file
  file: |
    ---
    {apiVersion: audit.k8s.io/v1, kind: Policy, rules: {level: None}}
  says: "check its indentation"

# Authentication
- name: only-the-probes
  flag: authentication-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1beta1, kind: AuthenticationConfiguration, anonymous: {enabled: true, conditions: [{path: /livez}, {path: /readyz}]}}
- name: no-anonymous
  flag: authentication-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1beta1, kind: AuthenticationConfiguration, anonymous: {enabled: false}}
  says: "anonymous must be enabled"
- name: only-healthz
  flag: authentication-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1beta1, kind: AuthenticationConfiguration, anonymous: {enabled: true, conditions: [{path: /healthz}, {path: /livez}]}}
  says: "the path /readyz"
- name: no-prefix
  flag: authentication-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1beta1, kind: AuthenticationConfiguration, jwt: [{issuer: {url: "https://a.test", audiences: [a]}, claimMappings: {username: {claim: sub}}}]}
  says: "username.prefix must be set"
- name: unknown-version
  flag: authentication-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v2, kind: AuthenticationConfiguration, jwt: []}
  says: "must have kind: AuthenticationConfiguration"
- name: two-audiences
  flag: authentication-config
  file: |
    ---
    {apiVersion: apiserver.config.k8s.io/v1beta1, kind: AuthenticationConfiguration, jwt: [{issuer: {url: "https://a.test", audiences: [a, b]}, claimMappings: {username: {claim: sub, prefix: ""}}}]}
  says: "must be MatchAny"
