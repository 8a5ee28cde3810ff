package model

import (
	"go/types"
	"slices"
	"strings"
)

// Each API group of Kubernetes has generated clients and listers, as do many custom resources.
// They are in any module, so they are known by their signatures:
//
//	Update(ctx context.Context, pod *v1.Pod, opts metav1.UpdateOptions) (*v1.Pod, error)
//	List(selector labels.Selector) ([]*v1.Pod, error)

const (
	metaPath   = "k8s.io/apimachinery/pkg/apis/meta/v1"
	labelsPath = "k8s.io/apimachinery/pkg/labels"
)

// kubernetesMethod returns the row of an interface's method if it is that of a client or a lister, or nil.
func kubernetesMethod(fn *types.Func) *Row {
	params, results := fn.Signature().Params(), fn.Signature().Results()
	if fn.Name() == "List" && params.Len() == 1 && results.Len() == 2 && IsNamed(params.At(0).Type(), labelsPath, "Selector") {
		return &listsCache
	}
	for _, verb := range [...]string{"Create", "Update", "Patch", "Apply"} {
		if !strings.HasPrefix(fn.Name(), verb) {
			continue
		}
		for i := 1; i < params.Len(); i++ {
			if IsNamed(params.At(i).Type(), metaPath, verb+"Options") {
				row := cluster(i) // the parameter before the options, as the receiver is operand 0
				return &row
			}
		}
	}
	return nil
}

// ReadsCache reports whether a package is likely to list objects from a cache when it uses a client of type t.
// A controller's client does. A command's asks the server, and so does the plain reader that a manager offers.
func ReadsCache(pkg *types.Package, t types.Type) bool {
	const root = "sigs.k8s.io/controller-runtime"
	return !IsNamed(t, root+"/pkg/client", "Reader") && slices.ContainsFunc(pkg.Imports(), func(imported *types.Package) bool {
		rest, ok := strings.CutPrefix(imported.Path(), root)
		return ok && slices.Contains([]string{"", "/pkg/reconcile", "/pkg/manager", "/pkg/handler", "/pkg/controller/controllerutil"}, rest)
	})
}
