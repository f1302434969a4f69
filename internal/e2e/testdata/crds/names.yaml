# These stand in for Karmada's CRDs, which are not ours to commit. They have the names, and no fields.
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: clusteroverridepolicies.policy.karmada.io},
  spec: {group: policy.karmada.io, scope: Namespaced, names: {kind: Ofclusteroverridepolicies, plural: clusteroverridepolicies}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: clusterpropagationpolicies.policy.karmada.io},
  spec: {group: policy.karmada.io, scope: Namespaced, names: {kind: Ofclusterpropagationpolicies, plural: clusterpropagationpolicies}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: clusterresourcebindings.work.karmada.io},
  spec: {group: work.karmada.io, scope: Namespaced, names: {kind: Ofclusterresourcebindings, plural: clusterresourcebindings}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: clustertaintpolicies.policy.karmada.io},
  spec: {group: policy.karmada.io, scope: Namespaced, names: {kind: Ofclustertaintpolicies, plural: clustertaintpolicies}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cronfederatedhpas.autoscaling.karmada.io},
  spec: {group: autoscaling.karmada.io, scope: Namespaced, names: {kind: Ofcronfederatedhpas, plural: cronfederatedhpas}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: federatedhpas.autoscaling.karmada.io},
  spec: {group: autoscaling.karmada.io, scope: Namespaced, names: {kind: Offederatedhpas, plural: federatedhpas}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: federatedresourcequotas.policy.karmada.io},
  spec: {group: policy.karmada.io, scope: Namespaced, names: {kind: Offederatedresourcequotas, plural: federatedresourcequotas}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: multiclusteringresses.networking.karmada.io},
  spec: {group: networking.karmada.io, scope: Namespaced, names: {kind: Ofmulticlusteringresses, plural: multiclusteringresses}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: multiclusterservices.networking.karmada.io},
  spec: {group: networking.karmada.io, scope: Namespaced, names: {kind: Ofmulticlusterservices, plural: multiclusterservices}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: overridepolicies.policy.karmada.io},
  spec: {group: policy.karmada.io, scope: Namespaced, names: {kind: Ofoverridepolicies, plural: overridepolicies}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: propagationpolicies.policy.karmada.io},
  spec: {group: policy.karmada.io, scope: Namespaced, names: {kind: Ofpropagationpolicies, plural: propagationpolicies}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: remedies.remedy.karmada.io},
  spec: {group: remedy.karmada.io, scope: Namespaced, names: {kind: Ofremedies, plural: remedies}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: resourcebindings.work.karmada.io},
  spec: {group: work.karmada.io, scope: Namespaced, names: {kind: Ofresourcebindings, plural: resourcebindings}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: resourceinterpretercustomizations.config.karmada.io},
  spec: {group: config.karmada.io, scope: Namespaced, names: {kind: Ofresourceinterpretercustomizations, plural: resourceinterpretercustomizations}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: resourceinterpreterwebhookconfigurations.config.karmada.io},
  spec: {group: config.karmada.io, scope: Namespaced, names: {kind: Ofresourceinterpreterwebhookconfigurations, plural: resourceinterpreterwebhookconfigurations}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: serviceexports.multicluster.x-k8s.io},
  spec: {group: multicluster.x-k8s.io, scope: Namespaced, names: {kind: Ofserviceexports, plural: serviceexports}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: serviceimports.multicluster.x-k8s.io},
  spec: {group: multicluster.x-k8s.io, scope: Namespaced, names: {kind: Ofserviceimports, plural: serviceimports}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: workloadrebalancers.apps.karmada.io},
  spec: {group: apps.karmada.io, scope: Namespaced, names: {kind: Ofworkloadrebalancers, plural: workloadrebalancers}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: works.work.karmada.io},
  spec: {group: work.karmada.io, scope: Namespaced, names: {kind: Ofworks, plural: works}, versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
