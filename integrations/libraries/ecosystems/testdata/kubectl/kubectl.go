// Package kubectl is a command's library. It has no controller, and so is unlikely to have a cache.
package kubectl

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func printPods(ctx context.Context, c client.Client) {
	var pods corev1.PodList
	_ = c.List(ctx, &pods) // unsure `sorted-by-server`
	for _, pod := range pods.Items {
		fmt.Println(pod.Name)
	}
}
