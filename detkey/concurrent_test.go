package detkey_test

import (
	"sync"
	"testing"
)

// The types are new to the package, so the goroutines also race to make their plans.
func TestConcurrentCalls(t *testing.T) {
	type Due struct{ Stamp }
	type Tree struct {
		Children []Tree `detkey:"set"`
		Due      *Due   `json:",omitempty"`
	}
	tree := Tree{Children: []Tree{{}, {Due: &Due{Stamp{noon}}}, {}}}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 100 {
				expect(t, tree, `{"Children":[{"Children":[],"Due":`+noonJSON+`},{"Children":[]}]}`)
			}
		})
	}
	group.Wait()
}
