// Package mapiter defines an Analyzer that follows the order of a map to where
// it does harm.
//
// # Analyzer mapiter
//
// mapiter: report map order that reaches a hash, an encoder, a writer, returned text or a comparison
//
// Go gives a map's entries in a different order each time. Most loops do not
// care, and are not reported. This one gives a new digest on every call:
//
//	h := sha256.New()
//	for name, value := range labels { // wrong
//		fmt.Fprintln(h, name, value)
//	}
//
// Range over the sorted keys instead:
//
//	for _, name := range slices.Sorted(maps.Keys(labels)) { // right
//		fmt.Fprintln(h, name, labels[name])
//	}
//
// The order is followed through slices, fields, closures, iterators and calls
// into other packages. The first match, the last entry and numbers that are
// handed out in the loop depend on it too, and no later sort repairs those.
package mapiter
