// Package kubernetes is a controller. It uses controller-runtime and client-go.
package kubernetes

import (
	"context"
	"log"
	"maps"
	"slices"
	"sort"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	appsapply "k8s.io/client-go/applyconfigurations/apps/v1"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/dynamic"
	typedapps "k8s.io/client-go/kubernetes/typed/apps/v1"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type reconciler struct {
	client.Client
	server client.Reader
}

func (*reconciler) Reconcile(context.Context, reconcile.Request) (reconcile.Result, error) {
	return reconcile.Result{}, nil
}

func environment(settings map[string]string) (env []corev1.EnvVar) {
	for name, value := range settings {
		env = append(env, corev1.EnvVar{Name: name, Value: value})
	}
	return env
}

func sortedEnvironment(settings map[string]string) []corev1.EnvVar {
	env := environment(settings)
	slices.SortFunc(env, func(a, b corev1.EnvVar) int { return strings.Compare(a.Name, b.Name) })
	return env
}

func deployment(env []corev1.EnvVar) *appsv1.Deployment {
	return &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		Containers: []corev1.Container{{Name: "app", Env: env}},
	}}}}
}

func (r *reconciler) create(ctx context.Context, settings map[string]string) error {
	return r.Create(ctx, deployment(environment(settings))) // want `error: .* reaches the Kubernetes object that r.Create stores`
}

func (r *reconciler) createSorted(ctx context.Context, settings map[string]string) error {
	return r.Create(ctx, deployment(sortedEnvironment(settings)))
}

func (r *reconciler) createEach(ctx context.Context, files map[string]string) error {
	for name, text := range files {
		if err := r.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string]string{name: text}}); err != nil {
			return err
		}
	}
	return nil
}

func (r *reconciler) update(ctx context.Context, object client.Object) error {
	return r.Update(ctx, object)
}

func (r *reconciler) updateAndLog(ctx context.Context, settings map[string]string) {
	if err := r.update(ctx, deployment(environment(settings))); err != nil { // want `error: .* the Kubernetes object that r.Update stores`
		log.Print(err)
	}
}

func (r *reconciler) patch(ctx context.Context, service *corev1.Service, addresses map[string]bool) error {
	before := client.MergeFrom(service.DeepCopy())
	for address := range addresses { // want `error: .* the Kubernetes object that r.Patch stores`
		service.Spec.ExternalIPs = append(service.Spec.ExternalIPs, address)
	}
	return r.Patch(ctx, service, before)
}

func (r *reconciler) label(ctx context.Context, service *corev1.Service, more map[string]string) error {
	for key, value := range more {
		service.Labels[key] = value
	}
	return r.Update(ctx, service)
}

func (r *reconciler) status(ctx context.Context, pod *corev1.Pod, failed map[string]error) error {
	pod.Status.Message = strings.Join(slices.Collect(maps.Keys(failed)), ", ") // want `error: .* the Kubernetes object that r.Status\(\).Update stores`
	return r.Status().Update(ctx, pod)
}

func (r *reconciler) createOrUpdate(ctx context.Context, settings map[string]string) error {
	pod := new(corev1.Pod)
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, pod, func() error {
		pod.Spec.Containers = []corev1.Container{{Env: environment(settings)}} // want `error: .* the Kubernetes object that controllerutil.CreateOrUpdate stores`
		return nil
	})
	return err
}

func (r *reconciler) sortWhileMutating(ctx context.Context, addresses map[string]bool) error {
	service := &corev1.Service{Spec: corev1.ServiceSpec{ExternalIPs: slices.Collect(maps.Keys(addresses))}}
	_, err := controllerutil.CreateOrPatch(ctx, r.Client, service, func() error {
		slices.Sort(service.Spec.ExternalIPs)
		return nil
	})
	return err
}

func changed(found *appsv1.Deployment, settings map[string]string) bool {
	return !equality.Semantic.DeepEqual(found.Spec, deployment(environment(settings)).Spec) // want `error: .* the comparison by equality.Semantic.DeepEqual`
}

func derives(found []corev1.EnvVar, settings map[string]string) bool {
	return equality.Semantic.DeepDerivative(environment(settings), found) // want `error: .* the comparison by equality.Semantic.DeepDerivative`
}

func changedSorted(found *appsv1.Deployment, settings map[string]string) bool {
	return !equality.Semantic.DeepEqual(found.Spec, deployment(sortedEnvironment(settings)).Spec)
}

func typed(ctx context.Context, c typedapps.DeploymentInterface, settings map[string]string) error {
	_, err := c.Update(ctx, deployment(environment(settings)), metav1.UpdateOptions{}) // want `error: .* the Kubernetes object that c.Update stores`
	return err
}

func typedPatch(ctx context.Context, c typedcore.ServiceInterface, addresses map[string]bool) error {
	patch := `{"spec":{"externalIPs":["` + strings.Join(slices.Collect(maps.Keys(addresses)), `","`) + `"]}}` // want `error: .* the Kubernetes object that c.Patch stores`
	_, err := c.Patch(ctx, "web", types.MergePatchType, []byte(patch), metav1.PatchOptions{})
	return err
}

func untyped(ctx context.Context, c dynamic.ResourceInterface, hosts map[string]bool) error {
	object := &unstructured.Unstructured{Object: map[string]any{"hosts": slices.Collect(maps.Keys(hosts))}} // want `error: .* the Kubernetes object that c.Create stores`
	_, err := c.Create(ctx, object, metav1.CreateOptions{})
	return err
}

func nested(ctx context.Context, c dynamic.ResourceInterface, object *unstructured.Unstructured, hosts map[string]bool) error {
	_ = unstructured.SetNestedStringSlice(object.Object, slices.Collect(maps.Keys(hosts)), "spec", "hosts") // want `error: .* the Kubernetes object that c.Update stores`
	_, err := c.Update(ctx, object, metav1.UpdateOptions{})
	return err
}

func apply(ctx context.Context, c typedapps.DeploymentInterface, settings map[string]string) error {
	container := coreapply.Container().WithName("app")
	for name, value := range settings { // want `error: .* the Kubernetes object that c.Apply stores`
		container.WithEnv(coreapply.EnvVar().WithName(name).WithValue(value))
	}
	template := coreapply.PodTemplateSpec().WithSpec(coreapply.PodSpec().WithContainers(container))
	_, err := c.Apply(ctx, appsapply.Deployment("app", "default").WithSpec(appsapply.DeploymentSpec().WithTemplate(template)), metav1.ApplyOptions{})
	return err
}

func (r *reconciler) applyList(ctx context.Context, addresses map[string]bool) error {
	spec := coreapply.ServiceSpec().WithExternalIPs(slices.Collect(maps.Keys(addresses))...) // want `error: .* the Kubernetes object that r.Apply stores`
	return r.Apply(ctx, coreapply.Service("web", "default").WithSpec(spec))
}

func (r *reconciler) applyMaps(ctx context.Context, files map[string]string) error {
	config := coreapply.ConfigMap("files", "default")
	for name, text := range files {
		config.WithData(map[string]string{name: text}).WithLabels(map[string]string{name: "yes"})
	}
	return r.Apply(ctx, config)
}

func addressesOf(pods []corev1.Pod) (addresses []string) {
	for _, pod := range pods {
		addresses = append(addresses, pod.Status.PodIP)
	}
	return addresses
}

func (r *reconciler) cachedList(ctx context.Context, service *corev1.Service) error {
	var pods corev1.PodList
	if err := r.List(ctx, &pods); err != nil { // want `error: the unspecified order of .*List reaches the Kubernetes object .* sort them by namespace and name`
		return err
	}
	service.Spec.ExternalIPs = addressesOf(pods.Items)
	return r.Update(ctx, service)
}

func (r *reconciler) cachedListByName(ctx context.Context, service *corev1.Service) error {
	pods := &corev1.PodList{}
	if err := r.List(ctx, pods); err != nil {
		return err
	}
	sort.Slice(pods.Items, func(i, j int) bool { return pods.Items[i].Name < pods.Items[j].Name })
	service.Spec.ExternalIPs = addressesOf(pods.Items)
	return r.Update(ctx, service)
}

func (r *reconciler) updateEachListed(ctx context.Context) error {
	var pods corev1.PodList
	if err := r.List(ctx, &pods); err != nil {
		return err
	}
	for i := range pods.Items {
		pods.Items[i].Labels["seen"] = "yes"
		if err := r.Update(ctx, &pods.Items[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *reconciler) maybeFromTheServer(ctx context.Context, service *corev1.Service) error {
	var pods corev1.PodList
	if err := r.server.List(ctx, &pods); err != nil { // unsure `sorted-by-server`
		return err
	}
	service.Spec.ExternalIPs = addressesOf(pods.Items)
	return r.Update(ctx, service)
}

func fromTheServer(ctx context.Context, config *rest.Config, service *corev1.Service) error {
	c, _ := client.New(config, client.Options{})
	var pods corev1.PodList
	if err := c.List(ctx, &pods); err != nil { // unsure `sorted-by-server`
		return err
	}
	service.Spec.ExternalIPs = addressesOf(pods.Items)
	return c.Update(ctx, service)
}

func typedList(ctx context.Context, c typedcore.CoreV1Interface, service *corev1.Service) error {
	pods, _ := c.Pods("default").List(ctx, metav1.ListOptions{})
	service.Spec.ExternalIPs = addressesOf(pods.Items)
	_, err := c.Services("default").Update(ctx, service, metav1.UpdateOptions{})
	return err
}

func lister(l listers.PodLister, known []string) bool {
	pods, _ := l.Pods("default").List(labels.Everything()) // want `error: the unspecified order of .*List reaches the comparison`
	var names []string
	for _, pod := range pods {
		names = append(names, pod.Name)
	}
	return slices.Equal(names, known)
}

func listerSorted(l listers.PodLister, known []string) bool {
	pods, _ := l.List(labels.Everything())
	var names []string
	for _, pod := range pods {
		names = append(names, pod.Name)
	}
	slices.Sort(names)
	return slices.Equal(names, known)
}

func storeKeys(index cache.Indexer, known []string) bool {
	return slices.Equal(index.ListKeys(), known) // want `error: the unspecified order of .*ListKeys reaches the comparison`
}
